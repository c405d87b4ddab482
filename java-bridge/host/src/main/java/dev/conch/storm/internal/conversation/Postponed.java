package dev.conch.storm.internal.conversation;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** The inputs for which a bolt has asked to retry. They are never given up. */
final class Postponed {
  final Retries<Input> retries =
      new Retries<>(Integer.MAX_VALUE, Retries.FIRST_PAUSE, true, () -> {});

  /** A concurrent child may fail an input before it counts it as worked through. */
  private final List<Input> due = new ArrayList<>();

  void add(Input input, long now) {
    retries.failed(input, input.id, input, now);
  }

  /** Puts those that are due before the {@code waiting} inputs, and returns when more will be. */
  long advance(Deque<Input> waiting, long now) {
    for (Input input = retries.poll(now); input != null; input = retries.poll(now)) {
      due.add(input);
    }
    for (int i = due.size() - 1; i >= 0; i--) {
      Input input = due.get(i);
      if (input.worked) {
        input.verdict = null;
        input.applied = false;
        waiting.addFirst(input);
      }
    }
    due.removeIf(input -> input.worked);
    return retries.dueAt();
  }

  void childLost() {
    inputs().forEach(input -> input.worked = true);
  }

  int size() {
    return retries.size() + due.size();
  }

  Stream<Input> inputs() {
    return Stream.concat(due.stream(), retries.items());
  }
}
