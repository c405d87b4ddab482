package dev.conch.storm.internal.conversation;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.Limits;
import dev.conch.wire.Table;
import dev.conch.wire.ToChild;
import dev.conch.wire.Weigher;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the host has said to a task's children and heard from them, through any number of restarts.
 * It has no threads, clock or I/O, calls nobody, and never waits. Its driver tells it what has
 * happened, calls {@link #advance}, and carries out each {@link #nextEffect}.
 *
 * <p>This part is common to bolts and spouts: the {@link Phase}, the handshake, liveness, and the
 * pause before a restart.
 */
public abstract sealed class Conversation permits BoltConversation, SpoutConversation {
  public static final long NEVER = Long.MAX_VALUE;
  public static final long MILLISECOND = 1_000_000;
  public static final long SECOND = 1000 * MILLISECOND;

  private static final long FIRST_BACKOFF = 50 * MILLISECOND;
  private static final long MAX_BACKOFF = 10 * SECOND;

  private static final long RETRY_REPORT_PAUSE = 10 * SECOND;
  private static final int MAX_CONCURRENCY = 100_000;
  private static final long HELD_UP = 100 * MILLISECOND;

  /** pystorm puts the whole input in the first line of its errors. */
  private static final Pattern PYSTORM_TUPLE =
      Pattern.compile("(?<= raised while processing )Tuple .*");

  /** What the loss of a child cost, and when to start the next. */
  public record Loss(Fault.Kind kind, String consequence, long restartAt, boolean tracing) {}

  final ConversationSettings settings;
  final Deque<Effect> effects = new ArrayDeque<>();

  final EmitCheck emitCheck;
  private final ToChild.Handshake handshake;
  private final Set<String> excusedStreams = new HashSet<>();

  private Phase phase = Phase.NO_CHILD;
  private Form form = Form.CLASSIC;
  private boolean readsNonFinite;
  private int concurrency = 1;
  private List<String> tableNames = List.of();
  private long startedAt;
  private long lastProgress;
  private long backoff;
  private long reportRetryAt;
  private boolean afterError;
  private boolean givenWork;
  private boolean paused;
  private boolean checksUnread;

  Conversation(ToChild.Handshake handshake, ConversationSettings settings) {
    this.handshake = handshake;
    this.settings = settings;
    this.emitCheck =
        new EmitCheck(handshake.offer(), settings.framing().weigher(handshake.offer().limits()));
  }

  /** The child has answered the handshake. */
  abstract void greeted(long now);

  abstract void replied(FromChild.Reply reply, long now)
      throws BrokenFrameException, RefusedCommitException;

  /** The child has reported an error. */
  void erred(String error) {}

  /** The child has met a fault that will pass, and is about to fail these inputs for it. */
  abstract void askedToRetry(List<Long> ids, String reason, long now);

  /** Tells why the child waits, but not for each of thousands of inputs. */
  final void reportRetry(String reason, long now) {
    if (now >= reportRetryAt) {
      reportRetryAt = now + RETRY_REPORT_PAUSE;
      report(Fault.Kind.UNAVAILABLE, "waiting to try again: " + reason);
    }
  }

  /** Whether the child that was just lost took nothing with it. */
  boolean lostNothing() {
    return false;
  }

  /** The child sent a sync. pystorm sends one after every error, which answers nothing. */
  abstract void synced(boolean afterError, long now);

  /** Sends whatever can be sent, and returns when to be called again at the latest. */
  public abstract long advance(long now, boolean pipeIsFull);

  /** What the child owes the host, in words, or null if it owes nothing. */
  abstract @Nullable String owed();

  /** Forgets the child. Returns what became of the input that is to blame, if one is. */
  abstract @Nullable String forgetChild(long now);

  /** Whether the child has answered all that it was sent. */
  public boolean isAnswered() {
    return owed() == null;
  }

  /** Whether the host has room for more of the child's output. */
  public boolean listening() {
    return !paused;
  }

  /** While the tasks downstream have no room, the child is not heard, and so is not late. */
  public final void setPaused(boolean pause, long now) {
    if (paused && !pause) {
      restartClock(now);
    }
    paused = pause;
  }

  /** Whether the child that was just lost did lasting work, so that the next need not wait. */
  boolean madeHeadway() {
    return false;
  }

  /** Whether the loss of the last child has narrowed the search for a poison input. */
  boolean isTracing() {
    return false;
  }

  /** Whether an emit that comes once the child has been told to stop is missing from the result. */
  public abstract boolean losesLateEmits();

  /** How far the task is. */
  public abstract TaskStatus status();

  /**
   * Lets through emits of any width on undeclared streams, for a component known only by its
   * command.
   */
  public final void allowUndeclaredStreams() {
    emitCheck.allowUndeclared();
  }

  /** Refuses a bad emit even if nobody reads its stream, for a component that is tried alone. */
  public final void checkUnreadStreams() {
    checksUnread = true;
  }

  public final void childStarted(long now, Map<String, Table> tables) {
    move(Phase.Event.STARTED);
    form = Form.CLASSIC;
    startedAt = now;
    givenWork = false;
    tableNames = List.copyOf(tables.keySet());
    send(
        new ToChild.Handshake(
            handshake.conf(),
            handshake.pidDir(),
            handshake.context(),
            handshake.offer().withTables(tables)));
  }

  public final void receive(FromChild message, long now)
      throws BrokenFrameException, RefusedCommitException {
    if (message instanceof FromChild.ErrorReport error && error.retry() != null) {
      askedToRetry(error.retry(), error.text(), now);
    } else if (message instanceof FromChild.ErrorReport error) {
      report(Fault.Kind.REPORTED, textOf(error));
      erred(textOf(error));
    } else if (message instanceof FromChild.Pid pid) {
      greet(pid, now);
    } else if (message instanceof FromChild.Reply reply) {
      hear(Phase.Event.REPLY);
      lastProgress = now;
      replied(reply, now);
    } else if (message instanceof FromChild.Sync) {
      hear(Phase.Event.SYNC);
      lastProgress = now;
      synced(afterError && form == Form.CLASSIC, now);
    }
    afterError = message instanceof FromChild.ErrorReport;
  }

  /** The next thing to do, or null if there is none for now. */
  public final @Nullable Effect nextEffect() {
    Effect next = effects.poll();
    // The driver may have rejected an emit since its anchor's ack was queued.
    while (next instanceof Effect.Ack ack && ack.input().refused) {
      next = effects.poll();
    }
    return next;
  }

  public final ConversationSettings settings() {
    return settings;
  }

  private void hear(Phase.Event event) throws BrokenFrameException {
    if (phase.after(event) == null) {
      throw new BrokenFrameException(phase.violation(event));
    }
    move(event);
  }

  final void move(Phase.Event event) {
    phase = requireNonNull(phase.after(event));
  }

  final Phase phase() {
    return phase;
  }

  final void report(Fault.Kind kind, String problem) {
    effects.add(new Effect.Report(kind, problem));
  }

  /** What may be shown of a child's error. */
  public final String textOf(FromChild.ErrorReport error) {
    return settings.showValues()
        ? error.text()
        : PYSTORM_TUPLE.matcher(error.text()).replaceFirst("a tuple");
  }

  /** The error for an emit that is not passed on. */
  final String refusal(Emit emit, Exception cause) {
    return emitCheck.refusal(emit, cause, settings.showValues());
  }

  /**
   * Whether a bad emit costs nothing, because nobody would have got it. It is then only a warning.
   * An undeclared name may be a slip for a stream that is read.
   */
  final boolean excuses(Emit emit, Exception cause) {
    String stream = emitCheck.streamOf(emit);
    if (checksUnread
        || !(handshake.context().get("stream->target->grouping") instanceof Map<?, ?> read)
        || InputStreamInfo.TIMER_STREAM.equals(stream)
        || (stream == null
            ? read.keySet().stream().anyMatch(name -> !name.toString().startsWith("__"))
            : read.containsKey(stream))) {
      return false;
    } else if (excusedStreams.add(String.valueOf(stream))) {
      effects.add(new Effect.Warn(refusal(emit, cause) + "; nobody reads it, so nothing fails"));
    }
    return true;
  }

  private void greet(FromChild.Pid pid, long now) throws BrokenFrameException {
    Form chosen = pid.form();
    hear(isStateful() ? Phase.Event.PID_WITH_STATE : Phase.Event.PID);
    if (chosen == Form.BATCHED && !handshake.offer().batch()) {
      throw new BrokenFrameException("it chose the batched form, which was not offered");
    } else if (chosen == Form.CLASSIC && !tableNames.isEmpty()) {
      throw new BrokenFrameException(
          "it ignored the offer that holds its side tables "
              + tableNames
              + " (Conch's libraries read it; Storm's and pystorm do not)");
    } else if (isStateful() && !(pid.state() && chosen == Form.BATCHED)) {
      throw new BrokenFrameException(
          "it did not accept the offer of state, which needs the batched form (conch.batch) and a"
              + " library that keeps state, as Conch's do");
    }
    form = chosen;
    readsNonFinite = pid.nonFinite();
    concurrency = Math.min(MAX_CONCURRENCY, pid.concurrency());
    greeted(now);
  }

  /**
   * While Storm holds the host up, the child can be neither heard nor answered, so it is not late.
   */
  public final void hostWasBusy(long from, long now) {
    if (now - from > HELD_UP) {
      lastProgress = Math.min(now, lastProgress + now - from);
    }
  }

  /** When the child will have been silent for too long. */
  public final long deadline() {
    if (phase == Phase.NO_CHILD || !listening() || (phase != Phase.HANDSHAKE && owed() == null)) {
      return NEVER;
    }
    return phase == Phase.READY
        ? lastProgress + settings.timeout()
        : startedAt + settings.startTimeout();
  }

  /** Whether silence may be the child's wait for its source, which can take any time. */
  public boolean mayWaitForSource() {
    return false;
  }

  /** The error for a child that has passed its {@link #deadline}. */
  public final String silence() {
    return phase == Phase.READY
        ? "made no progress for "
            + settings.timeout() / SECOND
            + " s (topology.subprocess.timeout.secs) while the host waited for "
            + owed()
        : "was silent for "
            + settings.startTimeout() / SECOND
            + " s (conch.start.timeout.secs) while the host waited for "
            + waitingFor();
  }

  public final Loss childLost(long now) {
    String blame = forgetChild(now);
    Fault.Kind kind = lossKind(blame != null);
    // A bad input is no reason to make the good ones wait, nor is a crash long ago.
    if (blame != null
        || (phase == Phase.READY
            && (madeHeadway() || now - startedAt > Math.max(SECOND, backoff)))) {
      backoff = 0;
    }
    long pause = backoff;
    backoff = Math.min(MAX_BACKOFF, Math.max(FIRST_BACKOFF, 2 * backoff));
    move(Phase.Event.LOST);
    String restart =
        pause == 0
            ? "starting a new child"
            : "starting a new child in " + pause / MILLISECOND + " ms";
    return new Loss(
        kind, blame == null ? restart : blame + "; " + restart, now + pause, isTracing());
  }

  private Fault.Kind lossKind(boolean blamed) {
    if (phase != Phase.READY) {
      return Fault.Kind.START;
    } else if (!givenWork) {
      return Fault.Kind.IDLE_CRASH;
    } else if (!lostNothing()) {
      return Fault.Kind.CRASH;
    }
    return blamed ? Fault.Kind.BLAMED : Fault.Kind.RECOVERED;
  }

  final Limits limits() {
    return handshake.offer().limits();
  }

  final boolean worksInUnits() {
    return handshake.offer().units();
  }

  final boolean isStateful() {
    return handshake.offer().state() != null;
  }

  final @Nullable String waitingFor() {
    return switch (phase) {
      case NO_CHILD -> "a child to start";
      case HANDSHAKE -> "an answer to the handshake";
      case RESTORING, FIRST_ANSWER -> owed();
      case READY -> null;
    };
  }

  /** For the values that the present child can read. */
  final Weigher weigher() {
    Weigher weigher = settings.framing().weigher(handshake.offer().limits(), form);
    return readsNonFinite ? weigher.withNonFinite() : weigher;
  }

  final void send(ToChild message) {
    effects.add(new Effect.Send(message, form));
  }

  /** Starts the child's time anew: it cannot be late with what it has only now been given. */
  public final void restartClock(long now) {
    lastProgress = now;
    if (phase == Phase.FIRST_ANSWER) {
      startedAt =
          Math.max(
              startedAt,
              now
                  - settings.startTimeout()
                  + Math.min(settings.startTimeout(), settings.timeout()));
    }
  }

  /** The time that the host took to find a child's state is not the child's. */
  final void restartStartClock(long now) {
    startedAt = now;
  }

  final void becomeReady() {
    move(Phase.Event.ANSWERED);
  }

  final void noteWorkGiven() {
    givenWork = true;
  }

  final boolean isGreeted() {
    return phase == Phase.FIRST_ANSWER || phase == Phase.READY;
  }

  public final boolean isReady() {
    return phase == Phase.READY;
  }

  /** Whether a child is working or on its way, rather than failing again and again. */
  final boolean isHealthy() {
    return phase == Phase.READY || backoff <= 2 * FIRST_BACKOFF;
  }

  final long lastProgress() {
    return lastProgress;
  }

  final int concurrency() {
    return concurrency;
  }

  public final Form form() {
    return form;
  }
}
