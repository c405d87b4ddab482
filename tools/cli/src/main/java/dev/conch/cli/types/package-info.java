/** {@code conch schema types}: a class for each record and stream, in Python or TypeScript. */
@NullMarked
package dev.conch.cli.types;

import org.jspecify.annotations.NullMarked;
