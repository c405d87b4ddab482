/** Measures each task of a worker, for a run's progress, {@code conch status} and Prometheus. */
@NullMarked
package dev.conch.storm.internal.metrics;

import org.jspecify.annotations.NullMarked;
