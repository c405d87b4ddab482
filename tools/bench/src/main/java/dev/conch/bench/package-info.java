/**
 * Times the same work on a Java component, on the stock host and on Conch. {@link
 * dev.conch.bench.Workload} and {@link dev.conch.bench.Contender} are the tables of what is timed.
 */
@NullMarked
package dev.conch.bench;

import org.jspecify.annotations.NullMarked;
