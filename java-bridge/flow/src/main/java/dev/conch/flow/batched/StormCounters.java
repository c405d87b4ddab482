package dev.conch.flow.batched;

import dev.conch.flow.batched.channel.Sender;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.storm.internal.metrics.TupleCounts;
import dev.conch.storm.internal.task.Backpressure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.executor.Executor;
import org.apache.storm.stats.BoltExecutorStats;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * Adds a task's counts of tuples to Storm's statistics, under the user's own streams. Storm itself
 * counts only messages, under {@link BatchedBolt#STREAM}. Nimbus has no other way to hear them.
 */
final class StormCounters {
  private static final long PERIOD_NANOS = 250_000_000;

  private final @Nullable BoltExecutorStats stats;
  private final TupleCounts tuples;

  /** Conch counts inputs for a task as a whole, so they go under its first input. */
  private final List<String> input;

  private final Map<String, Long> emitted = new HashMap<>();
  private BatchedTask.Counts added = BatchedTask.Counts.NONE;
  private long addedAt;

  StormCounters(TopologyContext context, OutputCollector collector) {
    Executor executor = Backpressure.executorBehind(collector);
    stats = executor != null && executor.getStats() instanceof BoltExecutorStats bolt ? bolt : null;
    tuples = TaskMeter.of(context).tuples;
    input =
        context.getThisSources().keySet().stream()
            .filter(id -> StormRoutes.isUsers(id.get_streamId()))
            .sorted()
            .map(id -> List.of(id.get_componentId(), id.get_streamId()))
            .findFirst()
            .orElse(List.of(context.getThisComponentId(), "records"));
  }

  /** Returns when to be called again at the latest. */
  @SuppressWarnings("unchecked") // Storm's statistics have raw types.
  long update(BatchedTask.Counts counts, Sender sender, long now) {
    if (stats == null || counts.equals(added)) {
      return Long.MAX_VALUE;
    } else if (now < addedAt + PERIOD_NANOS) {
      return addedAt + PERIOD_NANOS;
    }
    stats.getExecuted().incBy(input, counts.received() - added.received());
    stats.getAcked().incBy(input, counts.acked() - added.acked());
    stats.getFailed().incBy(input, counts.failed() - added.failed());
    sender
        .emitted()
        .forEach(
            (stream, total) ->
                stats.getEmitted().incBy(stream, total - emitted.getOrDefault(stream, 0L)));
    emitted.putAll(sender.emitted());
    tuples.received.add(counts.received() - added.received());
    tuples.emitted.add(counts.emitted() - added.emitted());
    tuples.acked.add(counts.acked() - added.acked());
    tuples.failed.add(counts.failed() - added.failed());
    added = counts;
    addedAt = now;
    return Long.MAX_VALUE;
  }
}
