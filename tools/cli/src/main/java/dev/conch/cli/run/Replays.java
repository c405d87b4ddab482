package dev.conch.cli.run;

import dev.conch.process.SpoutConversation.Outgoing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells which of a spout's failed tuples it has emitted again. */
final class Replays {
  /** Bounds the memory. Failures beyond it count as never replayed. */
  private static final int MOST_KEYS = 100_000;

  private static final class Tally {
    long failures;
    long repeats;
  }

  private final Map<Object, Tally> tallies = new HashMap<>();
  private volatile boolean anyFailed;

  synchronized void failed(Object messageId) {
    anyFailed = true;
    Object key = key(messageId);
    if (tallies.size() < MOST_KEYS || tallies.containsKey(key)) {
      tallies.computeIfAbsent(key, unused -> new Tally()).failures++;
    }
  }

  void emitted(Object messageId) {
    if (anyFailed) {
      synchronized (this) {
        Tally tally = tallies.get(key(messageId));
        if (tally != null) {
          tally.repeats++;
        }
      }
    }
  }

  /** A tuple that comes more often than it failed is a commonplace one, and proves no replay. */
  synchronized long count() {
    return tallies.values().stream()
        .mapToLong(tally -> tally.repeats <= tally.failures ? tally.repeats : 0)
        .sum();
  }

  /** A child numbers each emit anew, so its replay is known by its values. */
  private static Object key(Object messageId) {
    return messageId instanceof Outgoing tuple
        ? List.of(tuple.stream(), tuple.emit().values())
        : messageId;
  }
}
