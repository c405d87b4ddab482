package dev.conch.local.internal.run;

import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus;
import java.time.Duration;
import java.util.concurrent.Executor;

/**
 * All that a run knows of one task, and can ask of it. Counts are of the user's tuples, without
 * ticks, and never fall. Any thread may call it.
 */
interface TaskMonitor {
  /**
   * What the task's failures have cost.
   *
   * @param errors errors that failed no input, as in a tick or a source
   * @param replayed a source's failed tuples that it emitted again
   * @param neverReplayed those that it neither emitted again nor reported as given up
   * @param failedForGood a bolt's failed inputs with no source to replay them
   * @param failedMidway those whose replay repeats work that some other task has done
   */
  record Losses(
      long errors, long replayed, long neverReplayed, long failedForGood, long failedMidway) {}

  String component();

  int taskId();

  /** The inputs that were handed to the task. */
  long received();

  /** Counted before delivery, so that no tuple is ever seen to arrive before it has left. */
  long emitted();

  /** The inputs that it has sent to other tasks: an emit counts once for each task that gets it. */
  long delivered();

  long acked();

  long failed();

  /** A tick is in flight until it is done, and a source that was stopped is finished. */
  TaskStatus status();

  Losses losses();

  Load load();

  /** Notes whether plain Java code is at work. That costs it less than timing each input. */
  default void sampleBusy() {}

  /** Tells a source to emit no more. It is called again and again. */
  default void stopSource() {}

  /** The watermarks that it has sent, and those that it has heard. They too are work on its way. */
  default long watermarksSent() {
    return 0;
  }

  default long watermarksHeard() {
    return 0;
  }

  /** Changes when the task goes back to a checkpoint, and its counts with it. */
  default long attempt() {
    return 0;
  }

  /** Has a source take a last checkpoint, if it takes any. Returns whether that is whole. */
  default boolean takeLastCheckpoint(boolean wanted) {
    return true;
  }

  /** Whether a source may emit no more until some of its tuples are acked. */
  default boolean isFull() {
    return false;
  }

  /** A bolt's tick period, or zero. */
  default Duration tickPeriod() {
    return Duration.ZERO;
  }

  /** Ends the periodic ticks. */
  default void stopTicks() {}

  /** Gives one tick, on that thread if it may block. Only a task with a period gets one. */
  default void tick(Executor thread) {}

  /** Whether {@link #flush} means anything to it. */
  default boolean flushes() {
    return false;
  }

  /** Tells a bolt to process the inputs that it has gathered. */
  default void flush() {}

  /** Says that the run has ended well, before the task is closed. */
  default void runSucceeded() {}

  /** Whether it has had only untracked inputs and has acked none, which Storm allows. */
  default boolean needNotAck() {
    return false;
  }

  /** Whether Java code is at work on an input, which may take any time. */
  default boolean isExecuting() {
    return false;
  }

  /** Whether it is a Java bolt in a cycle, which Storm can leave waiting for its own queue. */
  default boolean mayDeadlock() {
    return false;
  }
}
