/** Compares two versions of a schema, and says whom each change breaks. */
@NullMarked
package dev.conch.streams.diff;

import org.jspecify.annotations.NullMarked;
