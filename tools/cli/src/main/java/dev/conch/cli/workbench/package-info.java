/**
 * {@code conch try}: one component with no Storm. A {@link Trial} drives a {@link Subject} through
 * the host's own supervisor, a {@link Replay} feeds it a recording, and a {@link Transcript} tells
 * what came of it.
 */
@NullMarked
package dev.conch.cli.workbench;

import org.jspecify.annotations.NullMarked;
