/** Plays cases to child processes, as a host that is stricter than the real one. */
@NullMarked
package dev.conch.conformance.play;

import org.jspecify.annotations.NullMarked;
