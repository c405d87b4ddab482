/** Serves the meters of a process's tasks to Prometheus. None of it is API. */
@NullMarked
package dev.conch.metrics;

import org.jspecify.annotations.NullMarked;
