/**
 * The {@code read} and {@code write} components. {@link dev.conch.topology.files.FileSource} and
 * {@link dev.conch.topology.files.FileSink} are the glue to Storm; the readers and writers of
 * records behind them know nothing of it.
 */
@NullMarked
package dev.conch.topology.files;

import org.jspecify.annotations.NullMarked;
