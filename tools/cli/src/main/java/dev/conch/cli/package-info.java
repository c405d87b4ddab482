/** The {@code conch} command. Each larger subcommand has a package of its own below this one. */
@NullMarked
package dev.conch.cli;

import org.jspecify.annotations.NullMarked;
