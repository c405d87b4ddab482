package dev.conch.kafka;

import dev.conch.connector.SourceReader.SplitState;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Which of a task's partitions are caught up, and their lag. The reader's thread says how far it
 * has fetched, and the task's thread compares that with what it has polled.
 */
final class PartitionStates {
  /** A paused consumer does not hear of new records, so its lag is trusted only for this long. */
  private static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long NEVER = Long.MAX_VALUE;

  private final Backlog backlog;
  private final Runnable wake;

  /** For each partition, how many messages the backlog had been offered after its last one. */
  private final Map<TopicPartition, Long> offeredUpTo = new HashMap<>();

  private long fetchedAt = System.nanoTime();

  /** For each split, how many messages the task must have polled for it to be caught up. */
  private volatile @Nullable Map<Long, Long> caughtUpAt;

  /** How many messages the task must have polled to be at the end of every partition. */
  private volatile long endAt = NEVER;

  PartitionStates(Backlog backlog, Runnable wake) {
    this.backlog = backlog;
    this.wake = wake;
  }

  /** Call it before the records of these partitions go into the backlog. */
  void arriving(Set<TopicPartition> partitions) {
    Map<Long, Long> before = caughtUpAt;
    if (before != null && !partitions.isEmpty()) {
      Map<Long, Long> next = new HashMap<>(before);
      partitions.forEach(partition -> next.put(Message.split(partition), NEVER));
      caughtUpAt = next;
    }
    partitions.forEach(partition -> offeredUpTo.put(partition, NEVER));
  }

  /** The group is moving partitions, or the task has yet to find its own. */
  void forget() {
    endAt = NEVER;
    publish(null);
  }

  /**
   * Call it once all that was fetched is in the backlog.
   *
   * @param fetching false if every partition is paused
   * @param held the splits that are paused in any case
   */
  void update(Consumer<?, ?> consumer, boolean fetching, Set<Long> held) {
    long now = System.nanoTime();
    fetchedAt = fetching ? now : fetchedAt;
    offeredUpTo.replaceAll((partition, count) -> Math.min(count, backlog.offered()));
    Map<Long, Long> next = new HashMap<>();
    long end = backlog.offered();
    for (TopicPartition partition : consumer.assignment()) {
      // The consumer answers from what its fetches have told it.
      long lag = consumer.currentLag(partition).orElse(NEVER);
      end = lag == NEVER || end == NEVER ? NEVER : end + Math.max(lag, 0);
      long split = Message.split(partition);
      boolean atEnd = now - fetchedAt < TRUST_NANOS && !held.contains(split) && lag == 0;
      next.put(split, atEnd ? offeredUpTo.getOrDefault(partition, 0L) : NEVER);
    }
    endAt = end;
    publish(next);
  }

  /** Any thread may ask. It is -1 until the end of every partition is known. */
  long lag() {
    long end = endAt;
    return end == NEVER ? -1 : Math.max(end - backlog.polled(), 0);
  }

  private void publish(@Nullable Map<Long, Long> next) {
    if (!Objects.equals(next, caughtUpAt)) {
      caughtUpAt = next;
      wake.run();
    }
  }

  /** For the task's thread. Null while its partitions are not known. */
  @Nullable Map<Long, SplitState> asPolled() {
    Map<Long, Long> counts = caughtUpAt;
    if (counts == null) {
      return null;
    }
    Map<Long, SplitState> states = new HashMap<>();
    counts.forEach(
        (split, count) ->
            states.put(split, backlog.polled() < count ? SplitState.BEHIND : SplitState.CAUGHT_UP));
    return states;
  }
}
