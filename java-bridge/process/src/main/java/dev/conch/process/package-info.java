/**
 * A child process, and the conversations with it. A conversation is a state machine with no
 * threads, clock or I/O; a {@link dev.conch.process.Supervisor} connects one to a real child.
 */
@NullMarked
package dev.conch.process;

import org.jspecify.annotations.NullMarked;
