package dev.conch.kafka;

import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a failed message is replayed, and when it is given up. Times are nanoseconds from
 * any start.
 *
 * <p>A bolt that fails a tuple has judged it. A timeout mostly says that something downstream is
 * away, so it counts only against a message that suffers it alone: while later messages are acked,
 * and hardly any other is timing out.
 */
final class Retries {
  static final int MOST_LONE_TIMEOUTS = 10;

  private static final int MOST_COMPANIONS = 4;
  private static final int MOST_WAITING = 10_000;
  private static final long FIRST_DELAY = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long LONGEST_DELAY = TimeUnit.SECONDS.toNanos(30);

  private final int maxFailures;
  private final long timeout;
  private final Queue<Message> waiting =
      new PriorityQueue<>((a, b) -> Long.signum(a.dueAt - b.dueAt));
  private long newestAckedEmit = Long.MIN_VALUE;
  private int timingOut;

  /** {@code timeout} is Storm's message timeout, or {@link Long#MAX_VALUE} if that is off. */
  Retries(int maxFailures, long timeout) {
    this.maxFailures = maxFailures;
    // Storm does not say why a tuple failed, so its age must. Storm's timer is not exact.
    this.timeout = timeout - timeout / 10;
  }

  void acked(Message message) {
    newestAckedEmit = Math.max(newestAckedEmit, message.emittedAt);
    forget(message);
  }

  /** Schedules a replay and returns null, or returns why the message is given up. */
  @Nullable String failed(Message message, long now) {
    String verdict =
        now - message.emittedAt < timeout ? countFailure(message) : countTimeout(message);
    if (verdict == null) {
      int doublings = Math.min(message.failures + message.timeouts - 1, 16);
      message.dueAt = now + Math.min(FIRST_DELAY << doublings, LONGEST_DELAY);
      waiting.add(message);
    } else {
      forget(message);
    }
    return verdict;
  }

  private @Nullable String countFailure(Message message) {
    message.failures++;
    return message.failures < maxFailures
        ? null
        : "given up after %d %s (conch.max.failures)"
            .formatted(message.failures, message.failures == 1 ? "failure" : "failures");
  }

  private @Nullable String countTimeout(Message message) {
    if (message.timeouts++ == 0) {
      timingOut++;
    }
    if (newestAckedEmit > message.emittedAt && timingOut - 1 <= MOST_COMPANIONS) {
      message.loneTimeouts++;
    }
    return message.loneTimeouts < MOST_LONE_TIMEOUTS
        ? null
        : "given up after timing out %d times while later records were acked"
            .formatted(message.loneTimeouts);
  }

  /** Notes that a message will not be emitted again. */
  void forget(Message message) {
    if (message.timeouts > 0) {
      timingOut--;
    }
  }

  @Nullable Message pollDue(long now) {
    Message first = waiting.peek();
    return first != null && now - first.dueAt >= 0 ? waiting.remove() : null;
  }

  /** Whether so much is failing that new messages should wait. */
  boolean isFull() {
    return waiting.size() >= MOST_WAITING;
  }
}
