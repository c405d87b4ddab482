package dev.conch.local;

import dev.conch.connector.Load;
import java.util.Map;

/**
 * The tuples of all of a component's tasks, without ticks.
 *
 * @param percentRead how much of its file a source has read, or -1
 * @param waitingFor what each task that is still starting waits for, by the task's id
 * @param load how hard pressed it is at this moment
 */
public record ComponentCounts(
    String name,
    boolean isSource,
    boolean hasOutputs,
    long received,
    long emitted,
    long acked,
    long failed,
    int percentRead,
    Map<Integer, String> waitingFor,
    Load load) {}
