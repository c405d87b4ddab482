/** Standard error as a run uses it: log lines from every thread, and live progress below them. */
@NullMarked
package dev.conch.cli.console;

import org.jspecify.annotations.NullMarked;
