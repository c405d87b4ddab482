/** {@code conch state}: shows what a topology has in its store. */
@NullMarked
package dev.conch.cli.state;

import org.jspecify.annotations.NullMarked;
