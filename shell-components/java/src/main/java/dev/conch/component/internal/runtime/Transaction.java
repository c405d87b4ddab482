package dev.conch.component.internal.runtime;

import dev.conch.component.internal.state.State;
import dev.conch.streams.ValueException;
import dev.conch.wire.Emit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds back what a stateful component says while a handler runs, so that the outbox gets all of a
 * handler or nothing. Guarded by the outbox.
 */
final class Transaction {
  /** What was said, and whether by the handler or by another thread. */
  private record Said(boolean own, @Nullable ReceivedTuple settled, Runnable send) {}

  private final Outbox outbox;
  private final State state;
  private final List<Said> said = new ArrayList<>();
  private final long maxHeldBytes;
  private long heldBytes;
  private @Nullable Thread handler;

  Transaction(Outbox outbox, State state, long maxHeldBytes) {
    this.maxHeldBytes = maxHeldBytes;
    this.outbox = outbox;
    this.state = state;
  }

  /** The key is that of a handler which overlaps with others. */
  void begin(@Nullable List<?> key) {
    synchronized (outbox) {
      handler = Thread.currentThread();
      heldBytes = 0;
      state.begin(key);
    }
  }

  boolean isOpen() {
    return handler != null;
  }

  /** Whether this thread is running the open handler. */
  boolean isOwn() {
    return Thread.currentThread().equals(handler);
  }

  /** Throws if the handler's emits, with one more, would take too much memory. */
  void reserve(long weight) throws ValueException {
    if (isOwn()) {
      heldBytes += weight;
      if (heldBytes > maxHeldBytes) {
        throw new ValueException(
            "the emits of one handler exceed " + maxHeldBytes + " bytes (conch.max.state.bytes)");
      }
    }
  }

  void emit(Emit emit, long weight) {
    said.add(new Said(isOwn(), null, () -> outbox.emit(emit, weight)));
  }

  void settle(ReceivedTuple tuple, boolean acked) {
    said.add(new Said(isOwn(), tuple, () -> outbox.verdict(tuple, acked)));
  }

  /** Ends a handler, which may be that of an input. It stays open if this throws. */
  void commit(@Nullable ReceivedTuple input) {
    state.check();
    synchronized (outbox) {
      handler = null;
      outbox.beginWhole();
      said.forEach(each -> each.send().run());
      said.clear();
      boolean changed = state.commit();
      if (input != null) {
        if (changed && (!input.settled || input.pins > 1) && !input.isTick()) {
          outbox.applied(input);
        }
        outbox.worked(input);
      }
      outbox.endWhole();
    }
  }

  /**
   * Undoes the handler, and fails its input if it has one. What other threads said meanwhile
   * stands.
   */
  void rollBack(@Nullable ReceivedTuple input) {
    synchronized (outbox) {
      handler = null;
      state.rollBack();
      if (input != null) {
        input.undone = true;
      }
      outbox.beginWhole();
      for (Said each : said) {
        ReceivedTuple settled = each.settled();
        if (settled != null && each.own() && !settled.undone) {
          settled.settled = false;
        } else if (settled != null || !each.own()) {
          each.send().run();
        }
      }
      said.clear();
      if (input != null) {
        outbox.settle(input, false);
        outbox.worked(input);
      }
      outbox.endWhole();
    }
  }
}
