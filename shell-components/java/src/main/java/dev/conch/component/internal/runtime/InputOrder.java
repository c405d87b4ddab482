package dev.conch.component.internal.runtime;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Handlers that overlap end in any order, but the host hears of inputs as worked, and gets its
 * syncs, in the order that it sent them. Guarded by the outbox.
 */
final class InputOrder {
  private final Queue<ReceivedTuple> unworked = new ArrayDeque<>();

  /** For each unanswered heartbeat, how many inputs came before it. */
  private final Queue<Long> heartbeats = new ArrayDeque<>();

  private long worked;

  void add(ReceivedTuple input) {
    unworked.add(input);
  }

  void addHeartbeat() {
    heartbeats.add(worked + unworked.size());
  }

  /** Returns how many more inputs now count as worked. */
  int end(ReceivedTuple input) {
    input.handled = true;
    int more = 0;
    for (; !unworked.isEmpty() && unworked.element().handled; more++) {
      unworked.remove();
    }
    worked += more;
    return more;
  }

  /** Takes the oldest heartbeat, if it can be answered. */
  boolean takeHeartbeat() {
    return !heartbeats.isEmpty() && heartbeats.element() <= worked && heartbeats.poll() != null;
  }
}
