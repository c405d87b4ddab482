/** {@code conch schema}: what a schema file means to Storm, and whom a change to it breaks. */
@NullMarked
package dev.conch.cli.schema;

import org.jspecify.annotations.NullMarked;
