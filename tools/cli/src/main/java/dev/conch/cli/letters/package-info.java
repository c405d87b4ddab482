/** {@code conch dead-letters}: the records that a Kafka source has set aside. */
@NullMarked
package dev.conch.cli.letters;

import org.jspecify.annotations.NullMarked;
