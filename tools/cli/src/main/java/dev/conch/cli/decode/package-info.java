/** {@code conch decode}: prints a recording, or the raw bytes of one pipe, a message at a time. */
@NullMarked
package dev.conch.cli.decode;

import org.jspecify.annotations.NullMarked;
