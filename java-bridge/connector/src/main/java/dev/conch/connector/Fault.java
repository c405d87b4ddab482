package dev.conch.connector;

import dev.conch.connector.internal.StoredError;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What went wrong in a task. Its message says it all, so it has no stack trace. */
public final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What a fault cost. */
  public enum Kind {
    /** A child ended, or stayed silent, before it was ready. A new one is started. */
    START,
    /** A child ended or hung before it had been given any work. A new one is started. */
    IDLE_CRASH,
    /** A child ended or hung, and whatever it remembered is gone. A new one is started. */
    CRASH,
    /** A child was lost, and nothing with it. A new one goes on from where it was. */
    RECOVERED,
    /** As {@link #RECOVERED}, but an input was to blame: it was failed, and left no change. */
    BLAMED,
    /** At its end a child emitted too late, failed to close, or had to be killed. */
    CUT_SHORT,
    /** Emits were passed on whose input is handled again. */
    REPEATED,
    /** A child reported an error of its own, and carries on. */
    REPORTED,
    /** The host refused an emit or an input, and failed the tuples that it belongs to. */
    REFUSED,
    /** One record could not be read or written. The others go on. */
    BAD_RECORD,
    /** One record failed too often, and is not tried again. */
    GIVEN_UP,
    /** A service is away. The task waits, and says so once for each outage. */
    UNAVAILABLE,
    /** A service refuses the task's settings, secret or permissions. */
    MISCONFIGURED,
    /** A file cannot be opened, read or written any further. */
    UNREADABLE,
    /** The reader of standard output went away, as {@code head} does. */
    OUTPUT_CLOSED,
    /** A newer task has claimed the state, so this one has stopped for good. */
    REPLACED,
    /** The task cannot go on from what the store has, so it has stopped for good. */
    UNRECOVERABLE
  }

  /**
   * What is known when the fault is about a child.
   *
   * @param task names the component and the task
   * @param outcome what the host does about it, or nothing
   * @param lastWords the lost child's last error and standard error, or nothing
   * @param restarts how many children the task has lost so far
   * @param tracing whether this crash has narrowed the search for the input that causes it
   */
  public record OfChild(
      String task, String command, String outcome, String lastWords, long restarts, boolean tracing)
      implements Serializable {}

  private final Kind kind;
  private final String problem;
  private final @Nullable OfChild child;

  public Fault(Kind kind, String problem) {
    this(kind, problem, null);
  }

  public Fault(Kind kind, String problem, @Nullable OfChild child) {
    super(describe(problem, child), null, false, false);
    this.kind = kind;
    this.problem = problem;
    this.child = child;
  }

  /** {@code error} is the last record's, if it is known. */
  public static Fault everyRecordFails(@Nullable String error) {
    return new Fault(
        Kind.UNAVAILABLE,
        "every record fails, so none is given up until another passes"
            + (error == null ? "" : ": " + error));
  }

  private static String describe(String problem, @Nullable OfChild child) {
    if (child == null) {
      return problem;
    }
    String outcome = child.outcome().isEmpty() ? "" : "; " + child.outcome();
    return "%s (%s): %s%s%s"
        .formatted(child.task(), child.command(), problem, outcome, child.lastWords());
  }

  public Kind kind() {
    return kind;
  }

  /** What happened, without whom it happened to or what follows. */
  public String problem() {
    return problem;
  }

  public @Nullable OfChild child() {
    return child;
  }

  /** What Storm stores, and {@code conch status} shows. */
  @Override
  @SuppressWarnings("OverrideThrowableToString") // The message is for people, and has no count.
  public String toString() {
    String text = describe(problem, child);
    return child == null ? text : StoredError.write(text, child.task(), child.restarts());
  }
}
