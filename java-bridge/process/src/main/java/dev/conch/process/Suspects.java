package dev.conch.process;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inputs that a lost child held. They go to the next one at a time, to find the one to blame. */
final class Suspects<T> {
  /**
   * How many ticks, or how long, an input that has seen two crashes is left alone with the child.
   */
  private static final int TRIAL_TICKS = 3;

  private static final long TRIAL_NANOS = Conversation.SECOND;

  /**
   * Once a culprit is found and this many suspects behind it pass, the rest go in batches again.
   */
  private static final int TRIALS_AFTER_CULPRIT = 32;

  /** A replay may count twice, so a stray kill must not get a stateful bolt's input failed. */
  private static final int STATEFUL_STRIKES = 3;

  private final boolean stateful;
  private final Deque<Input<T>> queue = new ArrayDeque<>();
  private @Nullable Input<T> onTrial;
  private int trialsLeft;
  private int ticksGiven;
  private long trialEndsAt;

  Suspects(boolean stateful) {
    this.stateful = stateful;
  }

  /** Takes what a lost child held, and returns the input that crashed it alone, if one did. */
  @Nullable Input<T> accuse(List<Input<T>> lost) {
    Input<T> current = onTrial;
    if (stateful && !inTrial() && trialsLeft == 0 && lost.stream().noneMatch(one -> one.retried)) {
      retry(lost);
      return null;
    }
    Input<T> culprit = null;
    if (current != null && lost.contains(current) && (lost.size() == 1 || current.crashes > 1)) {
      current.strikes++;
      culprit = current.strikes >= (stateful ? STATEFUL_STRIKES : 1) ? current : null;
    }
    for (int i = lost.size() - 1; i >= 0; i--) {
      Input<T> input = lost.get(i);
      if (input != culprit) {
        input.crashes++;
        queue.addFirst(input);
      }
    }
    onTrial = null;
    trialsLeft = culprit == null ? Integer.MAX_VALUE : TRIALS_AFTER_CULPRIT;
    return culprit;
  }

  /**
   * Most crashes are no input's doing, and trials are slow: the first costs a stateful bolt none.
   */
  private void retry(List<Input<T>> lost) {
    for (int i = lost.size() - 1; i >= 0; i--) {
      lost.get(i).retried = true;
      queue.addFirst(lost.get(i));
    }
  }

  /** Whether the last crash has put no input on trial. */
  boolean noneAccused() {
    return trialsLeft == 0;
  }

  /**
   * Ends the current trial and starts the next, if any. Those that need none rejoin {@code
   * waiting}.
   */
  @Nullable Input<T> next(Deque<Input<T>> waiting, long now) {
    while (trialsLeft == 0 && !queue.isEmpty()) {
      waiting.addFirst(queue.removeLast());
      waiting.element().crashes = 0;
    }
    onTrial = queue.poll();
    if (onTrial != null) {
      trialsLeft--;
      ticksGiven = 0;
      trialEndsAt = now + TRIAL_NANOS;
    } else {
      trialsLeft = 0;
    }
    return onTrial;
  }

  boolean inTrial() {
    return onTrial != null;
  }

  /**
   * A second crash with no culprit came later, from a timer or a tick, so that must be waited for
   * too.
   */
  boolean mayCrashLater(HeldInputs<T> held) {
    return onTrial != null && onTrial.crashes > 1 && held.get(onTrial.id) != null;
  }

  /** Counts a tick against the current trial, and returns whether it was still due one. */
  boolean takeTick() {
    return ticksGiven++ < TRIAL_TICKS;
  }

  long trialEndsAt() {
    return trialEndsAt;
  }

  int size() {
    return queue.size();
  }

  Stream<Input<T>> inputs() {
    return queue.stream();
  }
}
