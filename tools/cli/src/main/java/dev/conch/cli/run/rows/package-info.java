/** {@code conch run --rows}: a run for a test, with given rows in and every emit out. */
@NullMarked
package dev.conch.cli.run.rows;

import org.jspecify.annotations.NullMarked;
