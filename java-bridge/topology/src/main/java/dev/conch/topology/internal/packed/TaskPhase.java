package dev.conch.topology.internal.packed;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;

/**
 * What a task tells {@code conch submit} and {@code kill}. Nimbus passes on nothing of a task's but
 * errors and statistics, so each phase is a system stream, whose count is of the tasks in it.
 */
public enum TaskPhase {
  /** It waits for its child, its state or a service. */
  STARTING,
  RUNNING,
  /** The topology is inactive, and the task has no work that its end would lose. */
  DRAINED;

  private static final String ALL_TIME = ":all-time";

  String stream() {
    return "__conch_" + name().toLowerCase(Locale.ROOT);
  }

  void write(ExecutorStats stats, long tasks) {
    stats.get_emitted().computeIfAbsent(ALL_TIME, window -> new HashMap<>()).put(stream(), tasks);
  }

  /** Whether every task of the executor is in this phase. */
  public boolean includes(ExecutorSummary executor) {
    var range = executor.get_executor_info();
    return executor.is_set_stats()
        && executor
                .get_stats()
                .get_emitted()
                .getOrDefault(ALL_TIME, Map.of())
                .getOrDefault(stream(), 0L)
            > range.get_task_end() - range.get_task_start();
  }
}
