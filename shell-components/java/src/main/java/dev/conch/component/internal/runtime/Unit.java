package dev.conch.component.internal.runtime;

import dev.conch.wire.Emit;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds back the emits of a stateless bolt's handler until it has returned. Guarded by the outbox.
 */
final class Unit {
  /** A weight is up to six times a text's length, so this is about 16 MiB. */
  private static final long MAX_WEIGHT = 96L << 20;

  private record Held(Emit emit, long weight) {}

  private record Verdict(ReceivedTuple tuple, boolean acked, boolean own) {}

  private final Outbox outbox;
  private final Thread loop = Thread.currentThread();
  private final List<Held> emits = new ArrayList<>();
  private final List<Verdict> verdicts = new ArrayList<>();
  private long weight;

  /** Only the thread of the handlers reads or writes this, so it needs no lock. */
  private boolean holding;

  Unit(Outbox outbox) {
    this.outbox = outbox;
  }

  void begin() {
    holding = true;
  }

  /** Takes the emit, if it is the open handler's and can wait. */
  boolean hold(Emit emit, long emitWeight) {
    if (!isOwn()) {
      return false;
    }
    weight += emitWeight;
    if (emit.needTaskIds() || weight > MAX_WEIGHT) {
      end(true);
      return false;
    }
    emits.add(new Held(emit, emitWeight));
    return true;
  }

  /** Takes the verdict, if it could overtake an emit or be changed by an exception. */
  boolean hold(ReceivedTuple tuple, boolean acked) {
    return (isOwn() || !emits.isEmpty()) && verdicts.add(new Verdict(tuple, acked, isOwn()));
  }

  /** The handler has asked for a retry. Returns those of its verdicts' inputs that now fail. */
  List<ReceivedTuple> failForRetry(ReceivedTuple input) {
    verdicts.replaceAll(
        each -> each.tuple().equals(input) ? new Verdict(input, false, true) : each);
    return verdicts.stream()
        .filter(
            each -> each.tuple().equals(input) || (each.own() && each.acked() && !emits.isEmpty()))
        .map(Verdict::tuple)
        .toList();
  }

  /** If the handler threw, an input that it acked has lost its emits, and so fails. */
  void end(boolean returned) {
    holding = false;
    weight = 0;
    boolean lost = !returned && !emits.isEmpty();
    for (int i = 0; returned && i < emits.size(); i++) {
      outbox.emit(emits.get(i).emit(), emits.get(i).weight());
    }
    emits.clear();
    for (int i = 0; i < verdicts.size(); i++) {
      Verdict verdict = verdicts.get(i);
      outbox.verdict(verdict.tuple(), verdict.acked() && !(lost && verdict.own()));
    }
    verdicts.clear();
  }

  private boolean isOwn() {
    return Thread.currentThread().equals(loop) && holding;
  }
}
