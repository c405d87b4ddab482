package dev.conch.connector;

import org.jspecify.annotations.Nullable;

/**
 * How far a task is at one moment, for whoever must know when its work is done.
 *
 * @param waitingFor what the task is waiting for while it starts; null once it is ready
 * @param inFlight work that the task has taken on, and will finish with no help from other tasks
 * @param held for a bolt, the inputs that it has neither acked nor failed; for a source, the tuples
 *     whose fate is not known
 * @param finished whether a source has no more tuples
 * @param outage the service that the task is waiting for, if any
 * @param progress what a source that Conch itself replays knows of its records
 */
public record TaskStatus(
    @Nullable String waitingFor,
    long inFlight,
    long held,
    boolean finished,
    @Nullable Outage outage,
    @Nullable Progress progress) {

  /** A service that is away. */
  public enum Outage {
    STORE,
    KAFKA,

    /** One that a bolt calls: every input fails, or asks to be tried again. */
    SERVICE
  }

  /**
   * How far a source has come.
   *
   * @param totalBytes -1 if it is not known, as for a pipe or a topic
   */
  public record Progress(long bytesRead, long totalBytes, long replayed, long givenUp) {}

  public TaskStatus(@Nullable String waitingFor, long inFlight, long held, boolean finished) {
    this(waitingFor, inFlight, held, finished, null, null);
  }

  public TaskStatus withOutage(Outage away) {
    return new TaskStatus(waitingFor, inFlight, held, finished, away, progress);
  }

  public TaskStatus withInFlight(long work) {
    return new TaskStatus(waitingFor, work, held, finished, outage, progress);
  }
}
