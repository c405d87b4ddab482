/** Bolts and spouts that run as child processes. Extend {@link Bolt} or {@link Spout}. */
@NullMarked
package dev.conch.component;

import org.jspecify.annotations.NullMarked;
