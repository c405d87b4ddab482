package dev.conch.storm.internal.metrics;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;

/** Adds up the time that a task is at work. One thread at a time tells it, and any may ask. */
public final class BusyTime {
  private static final long WINDOW_NANOS = 10_000_000_000L;

  private record Mark(long at, double nanos) {}

  private final LongSupplier clock;
  private final Deque<Mark> marks = new ArrayDeque<>();
  private volatile double share;
  private long since;
  private double nanos;

  BusyTime(LongSupplier clock) {
    this.clock = clock;
    since = clock.getAsLong();
    marks.add(new Mark(since, 0));
  }

  /** Says how much of the task is at work from now on, from 0 to 1. */
  public void set(double next) {
    if (next != share) {
      synchronized (this) {
        long now = clock.getAsLong();
        nanos = nanosAt(now);
        since = now;
        share = next;
      }
    }
  }

  private double nanosAt(long now) {
    return nanos + share * (now - since);
  }

  /** All the time at work so far. */
  public synchronized double seconds() {
    return nanosAt(clock.getAsLong()) / 1e9;
  }

  /** Moves the window of {@link #recentShare} on. Call it about once a second. */
  synchronized void mark() {
    long now = clock.getAsLong();
    marks.add(new Mark(now, nanosAt(now)));
    while (now - marks.element().at() > WINDOW_NANOS) {
      marks.remove();
    }
  }

  synchronized double recentShare() {
    long now = clock.getAsLong();
    Mark first = marks.element();
    return now == first.at() ? 0 : (nanosAt(now) - first.nanos()) / (now - first.at());
  }
}
