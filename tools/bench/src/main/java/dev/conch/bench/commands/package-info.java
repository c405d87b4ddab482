/**
 * Times whole commands as real processes. {@link dev.conch.bench.commands.Part} is the table of
 * what is timed.
 */
@NullMarked
package dev.conch.bench.commands;

import org.jspecify.annotations.NullMarked;
