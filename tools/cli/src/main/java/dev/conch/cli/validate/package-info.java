/** {@code conch validate}. The rules themselves are in the parsers, so every command has them. */
@NullMarked
package dev.conch.cli.validate;

import org.jspecify.annotations.NullMarked;
