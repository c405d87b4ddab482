package dev.conch.process;

import dev.conch.wire.Ids;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The inputs that a bolt's child has been sent and has neither acked nor failed, oldest first. */
final class HeldInputs<T> {
  /** With acking off a bolt need never ack, so only this many untracked inputs are remembered. */
  private static final int MAX_UNTRACKED = 1 << 16;

  private static final long MAX_UNTRACKED_WEIGHT = 128 << 20;

  private final InputsById<T> inputs = new InputsById<>();
  private final Deque<Input<T>> forgettable = new ArrayDeque<>();
  private long forgettableWeight;
  private long forgottenUpTo;
  private int refused;

  void add(Input<T> input) {
    inputs.add(input);
  }

  @Nullable Input<T> get(long id) {
    return inputs.get(id);
  }

  @Nullable Input<T> remove(long id) {
    Input<T> input = inputs.remove(id);
    if (input != null && input.refused) {
      refused--;
    }
    return input;
  }

  /** Marks an input as failed by the host. It stays, so that the child's own ack can be dropped. */
  void refuse(Input<T> input) {
    input.refused = true;
    refused++;
  }

  void markApplied(long id) {
    Input<T> input = inputs.get(id);
    if (input != null) {
      input.applied = true;
    }
  }

  /** The child has worked through this input, so if it is untracked the host may forget it. */
  void workedThrough(Input<T> input) {
    if (!input.tracked && inputs.get(input.id) != null) {
      forgettable.add(input);
      forgettableWeight += input.weight;
      while (forgettable.size() > MAX_UNTRACKED || forgettableWeight > MAX_UNTRACKED_WEIGHT) {
        Input<T> oldest = forgettable.remove();
        forgettableWeight -= oldest.weight;
        forget(oldest);
      }
    }
  }

  void forget(Input<T> input) {
    if (remove(input.id) != null) {
      forgottenUpTo = Math.max(forgottenUpTo, input.id);
    }
  }

  /** Whether an id that is not held can be honestly used: a tick's, or one that the host forgot. */
  boolean excuses(long id) {
    return id != Ids.UNKNOWN && id <= forgottenUpTo;
  }

  Input<T> oldest() {
    return inputs.oldestFirst().findFirst().orElseThrow();
  }

  int size() {
    return inputs.size();
  }

  /** How many still wait for the child's verdict. */
  int undecided() {
    return inputs.size() - refused;
  }

  List<Input<T>> undecidedInputs() {
    return inputs.oldestFirst().filter(input -> !input.refused).toList();
  }
}
