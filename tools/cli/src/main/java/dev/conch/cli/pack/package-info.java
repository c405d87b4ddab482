/**
 * {@code conch package}. {@link dev.conch.cli.pack.Packager} gathers the project's files and the
 * classes that a worker lacks, writes the jar, and starts each child from it before keeping it.
 */
@NullMarked
package dev.conch.cli.pack;

import org.jspecify.annotations.NullMarked;
