package dev.conch.storm.internal.metrics;

import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.stats.BoltExecutorStats;
import org.apache.storm.stats.CommonStats;
import org.jspecify.annotations.Nullable;

/**
 * Carries a task's load to Nimbus, which hears nothing from a worker but its executors' counts by
 * stream. Each figure is a count of transfers on a system stream of its own, which Storm's UI
 * leaves out unless asked. Adding each change to it makes its all-time total the present value.
 */
public final class ReportedLoad {
  private static final String PREFIX = "__conch-";
  private static final String BUSY = "busy-permille";
  private static final String BACKLOG = "backlog";
  private static final String LAG = "lag";
  private static final long NONE = -1;

  private final CommonStats stats;
  private final int task;
  private final Map<String, Long> reported = new HashMap<>();
  private long busyMillis;

  ReportedLoad(CommonStats stats, int task) {
    this.stats = stats;
    this.task = task;
  }

  void report(Load load) {
    Double busy = load.busy();
    set(BUSY, busy == null ? null : Math.round(1000 * busy));
    set(BACKLOG, load.backlog());
    set(LAG, load.lag());
    for (TaskStatus.Outage outage : TaskStatus.Outage.values()) {
      set(outage.name(), outage == load.outage() ? 1L : null);
    }
  }

  @SuppressWarnings("unchecked") // Storm's statistics have raw types.
  private void set(String figure, @Nullable Long value) {
    if (value != null || reported.containsKey(figure)) {
      long next = value == null ? NONE : value;
      stats.getTransferred().incBy(stream(figure, task), next - reported.getOrDefault(figure, 0L));
      reported.put(figure, next);
    }
  }

  /**
   * Storm's capacity is the sum over streams of executions times their latency, over the time that
   * has passed. So the time at work since the last call is entered as one execution.
   */
  @SuppressWarnings("unchecked")
  void reportCapacity(String component, double busySeconds) {
    long millis = (long) (1000 * busySeconds) - busyMillis;
    if (millis > 0 && stats instanceof BoltExecutorStats bolt) {
      List<String> key = List.of(component, PREFIX + "busy");
      bolt.getExecuteLatencies().record(key, millis);
      bolt.getExecuted().incBy(key, 1);
      busyMillis += millis;
    }
  }

  /** What one of the executor's tasks last reported. */
  public static Load read(ExecutorStats stats, int task) {
    Map<String, Long> totals = stats.get_transferred().getOrDefault(":all-time", Map.of());
    TaskStatus.Outage outage = null;
    for (TaskStatus.Outage each : TaskStatus.Outage.values()) {
      outage = get(totals, each.name(), task) == null ? outage : each;
    }
    Long busy = get(totals, BUSY, task);
    return new Load(
        busy == null ? null : busy / 1000.0,
        get(totals, BACKLOG, task),
        get(totals, LAG, task),
        outage);
  }

  private static @Nullable Long get(Map<String, Long> totals, String figure, int task) {
    long value = totals.getOrDefault(stream(figure, task), NONE);
    return value == NONE ? null : value;
  }

  private static String stream(String figure, int task) {
    return PREFIX + figure + "-" + task;
  }
}
