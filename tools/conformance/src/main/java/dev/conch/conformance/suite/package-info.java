/** The cases as data, and the reading of their files. the module's README.md gives the format. */
@NullMarked
package dev.conch.conformance.suite;

import org.jspecify.annotations.NullMarked;
