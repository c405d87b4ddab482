package dev.conch.flow.batched.channel;

import dev.conch.connector.HeapSize;
import dev.conch.storm.internal.conversation.Input;
import dev.conch.wire.InputTuple;
import org.jspecify.annotations.Nullable;

/** One attempt of a task at one tuple of a batch. */
public final class Element extends Input implements Anchor {
  final InChannel channel;
  final long number;
  final long[] stamp;
  private final Epoch epoch;

  /** How many earlier attempts failed. */
  final int failures;

  /** One of those, which ends when this one does. */
  private final @Nullable Element previous;

  private boolean isHandled;
  private int open = 1;
  private Outcome outcome = Outcome.DONE;

  Element(
      InputTuple tuple,
      boolean tracked,
      long bytes,
      InChannel channel,
      long number,
      long[] stamp,
      Epoch epoch,
      @Nullable Element previous) {
    super(tuple, tracked, bytes);
    this.channel = channel;
    this.number = number;
    this.stamp = stamp;
    this.epoch = epoch;
    this.isHandled = previous != null && previous.isHandled;
    // An outage may take any number of attempts, so those with nothing open are left out.
    boolean isSpent =
        previous != null
            && previous.previous != null
            && previous.open == 1
            && previous.outcome.isDone();
    this.previous = previous != null && isSpent ? previous.previous : previous;
    this.failures = previous == null ? 0 : previous.failures + 1;
  }

  Element nextAttempt() {
    return new Element(tuple(), isTracked(), bytes(), channel, number, stamp, epoch, this);
  }

  /** A tuple that no sender knows of: one out of a checkpoint, or a timer. It joins the epoch. */
  public static Element own(InputTuple tuple, long[] stamp, Epoch epoch) {
    epoch.add(1);
    // It counts as tracked, so that a bolt that holds it is given it again after a crash.
    return new Element(
        tuple, true, HeapSize.of(tuple.values()), new InChannel(0, 0), 0, stamp, epoch, null);
  }

  @Override
  protected void handled() {
    if (!isHandled) {
      isHandled = true;
      epoch.unhandled--;
      epoch.newest = Math.max(epoch.newest, Stamps.timeOf(stamp));
    }
  }

  /** The task is done with it, though others may still work on its emits. */
  void settle(Outcome how) {
    handled();
    epoch.unsettled--;
    release(how);
  }

  public int failures() {
    return failures;
  }

  public long[] stamp() {
    return stamp;
  }

  @Override
  public void retain() {
    open++;
  }

  @Override
  public void release(Outcome part) {
    if (!part.isDone()) {
      outcome = outcome.and(part);
    }
    if (--open > 0) {
      return;
    }
    if (previous != null) {
      previous.release(outcome);
    } else if (isTracked()) {
      channel.ended(number, outcome);
    }
  }
}
