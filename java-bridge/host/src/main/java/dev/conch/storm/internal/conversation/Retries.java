package dev.conch.storm.internal.conversation;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Items that wait for another attempt, each after a pause that doubles. Times are in nanoseconds,
 * and an attempt's {@code order} grows with each one that is started.
 *
 * <p>It can also wait out an <em>outage</em>, in which the newest items have all failed. Then
 * nothing is given up, and only one waiting item at a time is tried, as a probe. New items still
 * get their first attempt, since a run of bad records looks the same until a good one passes.
 */
public final class Retries<T> {
  public static final long FIRST_PAUSE = 500 * Conversation.MILLISECOND;

  private static final long LONGEST_PAUSE = 30 * Conversation.SECOND;
  private static final long LONGEST_PROBE_PAUSE = 4 * Conversation.SECOND;

  /** Fewer failures than this are no outage if they come right after a pass, as in one batch. */
  private static final int OUTAGE_FAILURES = 5;

  private static final long RIGHT_AFTER = 50 * Conversation.MILLISECOND;

  /** An outage is worth telling of once so many probes have failed. */
  private static final int LASTING_PROBES = 2;

  private static final class Entry<T> {
    final T item;
    final long dueAt;
    final long sequence;
    int failures;
    boolean isProbe;

    Entry(T item, long dueAt, long sequence, int failures) {
      this.item = item;
      this.dueAt = dueAt;
      this.sequence = sequence;
      this.failures = failures;
    }
  }

  private final int maxFailures;
  private final long firstPause;
  private final boolean waitsOutOutages;
  private final Runnable onLastingOutage;
  private final Queue<Entry<T>> waiting =
      new PriorityQueue<>(
          Comparator.<Entry<T>>comparingLong(entry -> entry.dueAt)
              .thenComparingLong(entry -> entry.sequence));
  private final IdentityHashMap<T, Entry<T>> underWay = new IdentityHashMap<>();

  /** The orders of the newest first attempts that failed, if no later attempt has passed. */
  private final NavigableSet<Long> newestFailures = new TreeSet<>();

  private long newestPass = Long.MIN_VALUE;
  private long passedAt = Long.MIN_VALUE;
  private long failedAt;
  private long probeAt;
  private int failedProbes;
  private long sequence;

  public Retries(
      int maxFailures, long firstPause, boolean waitsOutOutages, Runnable onLastingOutage) {
    this.maxFailures = maxFailures;
    this.firstPause = firstPause;
    this.waitsOutOutages = waitsOutOutages;
    this.onLastingOutage = onLastingOutage;
  }

  /** The pause after so many failures. */
  public long pause(int failures) {
    return Math.min(LONGEST_PAUSE, firstPause << Math.min(Math.max(0, failures - 1), 20));
  }

  /** Has {@code next} wait for its attempt, or returns false if the item is to be given up. */
  public boolean failed(T attempt, long order, T next, long now) {
    Entry<T> last = underWay.remove(attempt);
    int failures = last == null ? 0 : last.failures;
    if (failures == 0 && order > newestPass && waitsOutOutages) {
      probeAt = isOutage() ? probeAt : now + firstPause;
      failedAt = now;
      newestFailures.add(order);
      if (newestFailures.size() > OUTAGE_FAILURES) {
        newestFailures.pollFirst();
      }
    }
    boolean wasProbe = last != null && last.isProbe;
    if (isOutage() || wasProbe) {
      waiting.add(new Entry<>(next, now + firstPause, sequence++, failures + 1));
      if (wasProbe && isOutage() && ++failedProbes == LASTING_PROBES) {
        onLastingOutage.run();
      }
    } else if (failures + 1 < maxFailures) {
      waiting.add(new Entry<>(next, now + pause(failures + 1), sequence++, failures + 1));
    } else {
      return false;
    }
    return true;
  }

  /** Has an item wait whose attempt says nothing about it. */
  public void add(T item, long dueAt) {
    Entry<T> last = underWay.remove(item);
    waiting.add(new Entry<>(item, dueAt, sequence++, last == null ? 0 : last.failures));
  }

  /** An attempt has passed. {@code attempt} may be null for a first one. */
  public void passed(@Nullable T attempt, long order, long now) {
    newestPass = Math.max(newestPass, order);
    passedAt = now;
    Entry<T> last = underWay.isEmpty() ? null : underWay.remove(attempt);
    if (last != null && last.isProbe) {
      // It was a real outage, so the failures so far were nobody's fault. It may well return.
      waiting.forEach(entry -> entry.failures = 0);
      passedAt = Long.MIN_VALUE;
    }
    if (!newestFailures.isEmpty()) {
      newestFailures.headSet(order, false).clear();
      failedProbes = isOutage() ? failedProbes : 0;
    }
  }

  /** An attempt has ended in some other way. */
  public void forget(T attempt) {
    if (!underWay.isEmpty()) {
      underWay.remove(attempt);
    }
  }

  /** The next item that is due, or null. */
  public @Nullable T poll(long now) {
    if (dueAt() > now) {
      return null;
    }
    Entry<T> next = waiting.remove();
    next.isProbe = isOutage();
    if (next.isProbe) {
      probeAt = now + Math.min(LONGEST_PROBE_PAUSE, pause(failedProbes + 2));
    }
    underWay.put(next.item, next);
    return next.item;
  }

  public long dueAt() {
    if (waiting.isEmpty()) {
      return Conversation.NEVER;
    }
    return isOutage() ? Math.max(probeAt, waiting.element().dueAt) : waiting.element().dueAt;
  }

  private boolean isOutage() {
    return newestFailures.size() >= OUTAGE_FAILURES
        || (!newestFailures.isEmpty() && failedAt - RIGHT_AFTER > passedAt);
  }

  public boolean isInLastingOutage() {
    return failedProbes >= LASTING_PROBES && !(waiting.isEmpty() && underWay.isEmpty());
  }

  public int size() {
    return waiting.size();
  }

  public Stream<T> items() {
    return waiting.stream()
        .sorted(Comparator.comparingLong(entry -> entry.sequence))
        .map(entry -> entry.item);
  }
}
