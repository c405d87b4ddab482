package dev.conch.storm.internal.conversation;

import dev.conch.connector.ByteLimit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes a handler a unit: holds a bolt's emits until it is clear that their inputs will not be
 * handled again, and drops those of inputs that fail or are lost with the child. Emits keep their
 * order, and acks wait behind them.
 */
final class HeldEmits {
  /** Past this a handler's emits stream, and handling its input again repeats them. */
  static final long MAX_BYTES = 16 << 20;

  /** How long an emit waits for the ack of an input that was worked through. storm.js acks late. */
  private static final long ACK_PATIENCE = Conversation.SECOND;

  private final Deque<Effect> held = new ArrayDeque<>();
  private final Queue<Effect> effects;
  private final ByteLimit bytes;
  private int outputs;

  /** How many of the newest emits came after the child's last verdict or progress. */
  private int unconfirmed;

  private long patienceEndsAt = Conversation.NEVER;

  /** The bolt has shown that it acks long after it emits, so there is no point in waiting. */
  private boolean acksLate;

  /** A stateful bolt's emits wait for no ack, since they must keep step with its state. */
  HeldEmits(Queue<Effect> effects, long bufferBytes, boolean stateful) {
    acksLate = stateful;
    this.effects = effects;
    this.bytes = new ByteLimit(Math.min(MAX_BYTES, bufferBytes));
  }

  void add(Effect.Output output) {
    held.add(output);
    bytes.add(output.bytes() + Input.OVERHEAD_BYTES);
    outputs++;
    unconfirmed++;
  }

  void ack(Input input) {
    (held.isEmpty() ? effects : held).add(new Effect.Ack(input));
  }

  /** A handler has ended, so the emits with no anchor so far were made by whole handlers. */
  void confirm() {
    unconfirmed = 0;
  }

  /** A handler has raised, so the emits with no anchor since the last one ended go with it. */
  void dropUnconfirmed() {
    Iterator<Effect> newestFirst = held.descendingIterator();
    while (unconfirmed > 0 && newestFirst.hasNext()) {
      if (newestFirst.next() instanceof Effect.Output output) {
        unconfirmed--;
        if (output.anchors().isEmpty()) {
          newestFirst.remove();
          outputs--;
        }
      }
    }
    unconfirmed = 0;
  }

  /** Passes on what may go, and returns when more may by the mere passing of time. */
  long release(long now) {
    for (Effect next = held.peek(); next != null; next = held.peek()) {
      if (next instanceof Effect.Output output) {
        if (!isDecided(output, now) && !bytes.isReachedBy(outputs)) {
          return patienceEndsAt;
        }
        patienceEndsAt = Conversation.NEVER;
        pass(output);
      } else {
        effects.add(next);
      }
      held.remove();
    }
    return Conversation.NEVER;
  }

  private boolean isDecided(Effect.Output output, long now) {
    List<Input> anchors = output.anchors();
    if (anchors.isEmpty()) {
      return outputs > unconfirmed;
    }
    boolean awaitsAck = false;
    for (int i = 0; i < anchors.size(); i++) {
      Input anchor = anchors.get(i);
      if (anchor.verdict == null && !anchor.refused) {
        if (!anchor.worked) {
          return false;
        }
        awaitsAck = true;
      }
    }
    if (awaitsAck && !acksLate) {
      patienceEndsAt = Math.min(patienceEndsAt, now + ACK_PATIENCE);
      acksLate = now >= patienceEndsAt;
    }
    return !awaitsAck || acksLate;
  }

  private void pass(Effect.Output output) {
    outputs--;
    List<Input> anchors = output.anchors();
    boolean anyFailed = false;
    for (int i = 0; i < anchors.size(); i++) {
      Input anchor = anchors.get(i);
      boolean failed = anchor.refused || anchor.verdict == Input.Verdict.FAILED;
      anchor.passedOn |= !failed;
      anyFailed |= failed;
    }
    if (!anyFailed) {
      if (anchors.size() != 1 || anchors.get(0).isNew(output.count())) {
        effects.add(output);
      }
      return;
    }
    withoutFailed(output).ifPresent(effects::add);
  }

  /** Parts an input from its emits now, since its next attempt will get a verdict of its own. */
  void dropFailed(Input input) {
    for (int left = input.emitted ? held.size() : 0; left > 0; left--) {
      Effect next = held.remove();
      if (next instanceof Effect.Output output && output.anchors().contains(input)) {
        withoutFailed(output).ifPresentOrElse(held::add, () -> outputs--);
      } else {
        held.add(next);
      }
    }
    unconfirmed = Math.min(unconfirmed, outputs);
  }

  /** An emit is also the work of the anchors that have not failed, if there are any. */
  private static Optional<Effect> withoutFailed(Effect.Output output) {
    List<Input> rest =
        output.anchors().stream()
            .filter(anchor -> !anchor.refused && anchor.verdict != Input.Verdict.FAILED)
            .toList();
    return rest.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Effect.Output(
                output.stream(),
                output.emit(),
                rest,
                output.bytes(),
                output.tasks(),
                output.rows()));
  }

  /**
   * The child is lost, and these inputs go to the next. Emits that are theirs alone are dropped.
   */
  void childLost(List<Input> again) {
    dropUnconfirmed();
    Set<Input> lost = new HashSet<>(again);
    for (Effect next = held.poll(); next != null; next = held.poll()) {
      if (!(next instanceof Effect.Output output)) {
        effects.add(next);
      } else if (output.anchors().isEmpty() || !lost.containsAll(output.anchors())) {
        pass(output);
      }
    }
    outputs = 0;
    patienceEndsAt = Conversation.NEVER;
  }

  Stream<Input> waitingAcks() {
    return held.stream()
        .filter(Effect.Ack.class::isInstance)
        .map(ack -> ((Effect.Ack) ack).input());
  }

  int size() {
    return held.size();
  }
}
