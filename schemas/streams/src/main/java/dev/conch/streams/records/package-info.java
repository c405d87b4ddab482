/** Schemas written in Java, as a sealed interface of records, and those records as flat values. */
@NullMarked
package dev.conch.streams.records;

import org.jspecify.annotations.NullMarked;
