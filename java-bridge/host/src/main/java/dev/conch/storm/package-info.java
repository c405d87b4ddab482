/** {@code ConchBolt} and {@code ConchSpout}: the glue between Storm and a supervised child. */
@NullMarked
package dev.conch.storm;

import org.jspecify.annotations.NullMarked;
