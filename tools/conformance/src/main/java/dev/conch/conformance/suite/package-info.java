/**
 * The cases as data, and the reading of their files. docs/reference/conformance.md gives the
 * format.
 */
@NullMarked
package dev.conch.conformance.suite;

import org.jspecify.annotations.NullMarked;
