/** What a stream holds: types, records, and their flattening into Storm fields. */
@NullMarked
package dev.conch.streams;

import org.jspecify.annotations.NullMarked;
