package dev.conch.component.internal.runtime;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A thread that runs handlers, and what belongs to the one that it is running. */
final class Slot {
  final Thread thread = Thread.currentThread();

  /** Null unless the host offered state. */
  final @Nullable Transaction transaction;

  /** Null unless the host offered units to a bolt with no state. */
  final @Nullable Unit unit;

  /** The inputs whose verdicts must wait for this handler, whichever thread gives them. */
  final Set<ReceivedTuple> pinned = new LinkedHashSet<>();

  @Nullable ReceivedTuple current;

  Slot(@Nullable Transaction transaction, @Nullable Unit unit) {
    this.transaction = transaction;
    this.unit = unit;
  }

  boolean isOwn() {
    return Thread.currentThread().equals(thread);
  }

  /** Needless if nothing of the handler is held back. The caller has locked the outbox. */
  void pin(ReceivedTuple tuple) {
    if ((transaction != null || unit != null) && pinned.add(tuple)) {
      tuple.pins++;
    }
  }
}
