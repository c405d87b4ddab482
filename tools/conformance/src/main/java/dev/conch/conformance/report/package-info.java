/** What became of each case, and the ways to print it. */
@NullMarked
package dev.conch.conformance.report;

import org.jspecify.annotations.NullMarked;
