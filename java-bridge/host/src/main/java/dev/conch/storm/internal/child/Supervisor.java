package dev.conch.storm.internal.child;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.Fault;
import dev.conch.connector.TableSource;
import dev.conch.connector.Threads;
import dev.conch.process.Launch;
import dev.conch.process.Recording;
import dev.conch.storm.internal.conversation.Conversation;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.storm.internal.conversation.RefusedCommitException;
import dev.conch.storm.internal.recording.Recorder;
import dev.conch.streams.internal.Setting;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Encoder;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.Table;
import dev.conch.wire.ToChild;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a child running for a conversation: starts it, carries messages both ways, and replaces it
 * when it is lost. The conversation's calls and effects happen in turns, one thread at a time. Only
 * this class's own thread starts and stops children. Others take a turn when they have news for it,
 * because waking a thread costs more than a small message does: docs/architecture.md has the
 * figures.
 */
public final class Supervisor {

  private static final int LINES_PER_SECOND = 100;
  private static final int LINE_BURST = 1000;
  private static final int WARNING_BURST = 10;

  private static final int LONG_READ_BYTES = 1 << 13;
  private static final int LARGEST_KEPT_BUFFER = 1 << 21;

  /** How long a child that is not ready has to exit. It has nothing to finish. */
  private static final Duration UNREADY_GRACE = Duration.ofSeconds(1);

  private static final Duration KILL_TIME = Duration.ofSeconds(5);

  /** A handshake with tables takes several times their size to write, so tasks take turns. */
  private static final Object HANDSHAKE_TURN = new Object();

  /** The task that the child works for. Only {@code log} is called outside a turn. */
  public interface Task {
    /** Hands the conversation what has come from outside. */
    void beforeTurn(long now);

    /** Notes how the task stands at the end of a turn. */
    default void measure() {}

    /** Publishes what the conversation did. Returns whether more has come meanwhile. */
    boolean afterTurn();

    /** Carries out an effect that concerns the task's tuples. It may wait for Storm. */
    void carryOut(Effect effect);

    /** When the task needs another turn, whatever the child does. */
    default long dueAt() {
      return Conversation.NEVER;
    }

    void childStarted(long pid, boolean replacement);

    void fault(Fault fault);

    void log(FromChild.Log line);

    void metric(FromChild.Metric metric);

    void measured(int tuples, long roundTripNanos);
  }

  /** Why the child must go. Unless that is the cause, its exit explains more. */
  private record Trouble(String problem, boolean isCause) {}

  private final String who;
  private final ChildLauncher children;
  private final Encoder encoder;
  private final Task task;
  private final RateLimit stderr;
  private final RateLimit stray;
  private final RateLimit warnings;
  private final long origin = System.nanoTime();

  private final ReentrantLock turn = new ReentrantLock();

  private ByteArrayOutputStream unsent = new ByteArrayOutputStream();
  private UnreadBytes unread = new UnreadBytes();
  private volatile @Nullable Conversation served;
  private volatile boolean woken;

  private long nextTurnAt;
  private @Nullable Trouble trouble;
  private volatile @Nullable Thread thread;
  private volatile boolean closed;
  private volatile boolean abandoned;
  private long restartAt;
  private long childrenLost;
  private TaskTables tables = new TaskTables(Map.of());

  /** {@code who} names the component and task, in errors. */
  public Supervisor(
      String who, Launch launch, ToChild.Handshake handshake, Framing framing, Task task) {
    this.who = who;
    this.encoder = framing.encoder();
    this.task = task;
    Consumer<String> info = line -> task.log(new FromChild.Log(FromChild.Log.INFO, line));
    this.stderr =
        new RateLimit(
            "lines of standard error", LINES_PER_SECOND, LINE_BURST, System::nanoTime, info);
    this.stray =
        new RateLimit(
            "lines of standard output", LINES_PER_SECOND, LINE_BURST, System::nanoTime, info);
    this.warnings =
        new RateLimit(
            "warnings",
            1,
            WARNING_BURST,
            System::nanoTime,
            line -> task.log(new FromChild.Log(FromChild.Log.WARN, line)));
    this.children = new ChildLauncher(who, launch, handshake, framing, stderr, warnings);
  }

  /** Keeps a {@link Recording} of each child. Call it before {@link #start}. */
  public void record(Recorder.Destination destination) {
    children.record(destination);
  }

  /** Gives each child these side tables, by name. Call it before {@link #start}. */
  public void supply(Map<String, ? extends TableSource> sources) {
    tables = new TaskTables(sources);
  }

  /** Starts the first child, in the background. */
  public void start(Conversation conversation) {
    Thread started = Threads.daemon("conch " + who, () -> run(conversation));
    served = conversation;
    thread = started;
    started.start();
  }

  /** Asks for another turn. Any thread may call it. */
  public void wake() {
    // Any lock that the thread waits for can use up its permit.
    woken = true;
    LockSupport.unpark(thread);
  }

  /** Takes a turn on the caller's thread or, if one is under way, asks for another. */
  public void takeTurn() {
    takeTurn(null);
  }

  /** After a long read it pays to read on while this class's own thread works. */
  private void heard(Child from) {
    if (from.lastReadBytes() > LONG_READ_BYTES) {
      wake();
    } else {
      takeTurn(from);
    }
  }

  /** {@code reader} is the child whose reading thread calls. That thread may also write to it. */
  private void takeTurn(@Nullable Child reader) {
    if (!turn.tryLock()) {
      wake();
      return;
    }
    Runnable write = null;
    try {
      Conversation conversation = requireNonNull(served);
      Child current = children.current();
      if (closed || current == null || trouble != null || (reader != null && reader != current)) {
        wake();
        return;
      }
      long startedAt = now();
      long wakeAt = exchange(conversation);
      if (reader != null && conversation.form() == Form.CLASSIC && unread.fitInPipe()) {
        write = unsent.size() == 0 ? null : current.reserveWrite(takeUnsent());
      }
      if (endTurn(conversation, startedAt, wakeAt) < nextTurnAt) {
        wake();
      }
    } catch (RuntimeException e) {
      couldNotServe(e);
      wake();
    } finally {
      turn.unlock();
      // After the turn, so that a child that lies about what it has read can still be replaced.
      if (write != null) {
        write.run();
      }
    }
  }

  /**
   * Makes this turn the last, so that no new child starts. It does not wait, as {@link #close}
   * does.
   */
  public void finish() {
    closed = true;
    wake();
  }

  public boolean isFinished() {
    return closed;
  }

  /** As {@link #close}, but the child gets no time to close, and nothing counts as cut short. */
  public void abandon() {
    abandoned = true;
    close();
  }

  /** Stops the child and all that it started, and returns when they are gone. */
  public void close() {
    finish();
    // Storm interrupts an executor to stop it, and the child must go all the same.
    boolean interrupted = Thread.interrupted();
    try {
      long stopTimeout = requireNonNull(served).settings().stopTimeout();
      requireNonNull(thread).join(KILL_TIME.plusNanos(stopTimeout).toMillis());
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Conversation conversation) {
    try {
      while (!closed) {
        long wakeAt = ownTurn(conversation);
        if (!woken && wakeAt > now()) {
          LockSupport.parkNanos(wakeAt - now());
        }
      }
      // Kept for good: there are no more turns.
      turn.lock();
      stopLastChild(conversation);
      stderr.flush();
      stray.flush();
      warnings.flush();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Gives the child its time to close, and reports whatever work the end has cut off. */
  private void stopLastChild(Conversation conversation) throws InterruptedException {
    Child child = children.current();
    if (child == null || trouble != null || abandoned) {
      children.close();
      return;
    }
    // Storm's clients take the end of their input for an error, and some never exit.
    boolean closes = conversation.isReady() && conversation.form() != Form.CLASSIC;
    Duration patience =
        conversation.isReady()
            ? Duration.ofNanos(conversation.settings().stopTimeout())
            : UNREADY_GRACE;
    LongAdder lateEmits = new LongAdder();
    child.awaitExit(
        patience,
        message -> {
          if (message instanceof FromChild.Reply reply) {
            lateEmits.add(reply.emits().size());
          } else if (message instanceof FromChild.ErrorReport error && closes) {
            report(Fault.Kind.REPORTED, conversation.textOf(error));
          } else {
            passOn(message);
          }
        });
    Integer status = children.close();
    if (lateEmits.sum() > 0 && conversation.losesLateEmits()) {
      report(
          Fault.Kind.CUT_SHORT,
          "lost %d of its emits, which came after the end; a handler must await the work that it starts"
              .formatted(lateEmits.sum()));
    }
    if (status == null && conversation.isReady()) {
      String problem =
          "the child did not exit within %d s (%s), and was killed"
              .formatted(patience.toSeconds(), Setting.STOP_TIMEOUT_SECS.name());
      if (closes) {
        report(Fault.Kind.CUT_SHORT, problem);
      } else {
        warn(problem);
      }
    } else if (status != null && status != 0 && closes) {
      report(Fault.Kind.CUT_SHORT, "the child " + ChildLauncher.exited(status) + " as it closed");
    }
  }

  /** Does all that can be done now, and returns when there will be more to do. */
  private long ownTurn(Conversation conversation) throws InterruptedException {
    turn.lock();
    try {
      woken = false;
      long startedAt = now();
      if (trouble != null) {
        replace(conversation, trouble.problem(), trouble.isCause());
      } else if (children.current() == null && startedAt >= restartAt) {
        startChild(conversation);
      }
      long wakeAt = exchange(conversation);
      Child child = children.current();
      if (trouble == null && child != null && startedAt >= conversation.deadline()) {
        if (conversation.mayWaitForSource() && !child.isFrozen()) {
          conversation.restartClock(startedAt);
          wakeAt = startedAt;
        } else {
          trouble = new Trouble(conversation.silence(), true);
        }
      }
      nextTurnAt = endTurn(conversation, startedAt, wakeAt);
      return nextTurnAt;
    } catch (RuntimeException e) {
      couldNotServe(e);
      return 0;
    } finally {
      turn.unlock();
    }
  }

  /** Storm's collector or a user's log handler threw. The task must outlive that too. */
  private void couldNotServe(RuntimeException cause) {
    trouble = new Trouble("could not be served: " + cause, true);
  }

  /** Hears the child and the task, and answers. Returns when the conversation is next due. */
  private long exchange(Conversation conversation) {
    hear(conversation);
    long now = now();
    task.beforeTurn(now);
    // A child that is about to go must get no more inputs, which would be taken for suspects.
    Child child = children.current();
    long wakeAt =
        trouble == null ? conversation.advance(now, child != null && child.isCongested()) : 0;
    carryOutEffects(conversation);
    return wakeAt;
  }

  private void carryOutEffects(Conversation conversation) {
    for (Effect effect = conversation.nextEffect();
        effect != null;
        effect = conversation.nextEffect()) {
      if (effect instanceof Effect.Send send) {
        send(send.message(), send.form());
      } else if (effect instanceof Effect.Report report) {
        report(report.kind(), report.problem());
      } else if (effect instanceof Effect.Warn warning) {
        warn(warning.problem());
      } else if (effect instanceof Effect.Measured batch) {
        task.measured(batch.tuples(), batch.roundTripNanos());
      } else {
        task.carryOut(effect);
      }
    }
  }

  /** Sends and publishes what the turn has done, and returns when the next is due. */
  private long endTurn(Conversation conversation, long startedAt, long wakeAt) {
    Child current = children.current();
    if (current != null) {
      flush(current);
    }
    task.measure();
    boolean more = task.afterTurn();
    conversation.hostWasBusy(startedAt, now());
    long dueAt = Math.min(wakeAt, task.dueAt());
    if (more || trouble != null) {
      return 0;
    } else if (current == null) {
      return Math.min(dueAt, restartAt);
    }
    return current.hasOutput() && conversation.listening()
        ? 0
        : Math.min(dueAt, conversation.deadline());
  }

  private void flush(Child current) {
    if (unsent.size() > 0) {
      current.send(takeUnsent());
    }
  }

  private byte[] takeUnsent() {
    byte[] bytes = unsent.toByteArray();
    unsent = bytes.length > LARGEST_KEPT_BUFFER ? new ByteArrayOutputStream() : unsent;
    unsent.reset();
    return bytes;
  }

  /** Takes one read's messages. */
  private void hear(Conversation conversation) {
    Child child = children.current();
    Child.Output output = child == null || !conversation.listening() ? null : child.poll();
    if (output == null) {
      return;
    }
    long now = now();
    try {
      for (FromChild message : output.messages()) {
        receive(conversation, message, now);
      }
      if (output.end() != null) {
        trouble = new Trouble(output.end(), output.broken());
      }
    } catch (BrokenFrameException e) {
      trouble =
          new Trouble(
              "broke the protocol: " + e.message(conversation.settings().showValues()), true);
    } catch (RefusedCommitException e) {
      trouble = new Trouble("sent work that cannot be kept (" + e.getMessage() + ")", true);
    }
    if (conversation.isAnswered()) {
      unread.allRead();
    }
  }

  private void receive(Conversation conversation, FromChild message, long now)
      throws BrokenFrameException, RefusedCommitException {
    if (!passOn(message)) {
      if (message instanceof FromChild.Sync && !children.isAfterError()) {
        unread.synced();
      }
      children.heard(message, conversation);
      conversation.receive(message, now);
      carryOutEffects(conversation);
    }
  }

  /** Takes a message that is no part of the conversation, and returns whether it was one. */
  private boolean passOn(FromChild message) {
    if (message instanceof FromChild.Log line) {
      task.log(line);
    } else if (message instanceof FromChild.Stray text) {
      stray.accept(text.text());
    } else if (message instanceof FromChild.Metric metric) {
      task.metric(metric);
    } else {
      return false;
    }
    return true;
  }

  private void startChild(Conversation conversation) throws InterruptedException {
    Map<String, Table> loaded;
    try {
      loaded = tables.load(children.directory());
    } catch (IOException e) {
      restartAt = conversation.childLost(now()).restartAt();
      report(Fault.Kind.START, "the child was not started: " + e.getMessage());
      return;
    }
    try {
      Child started = children.start(this::heard, conversation.settings().showValues());
      task.childStarted(started.pid(), children.isReplacement());
      synchronized (HANDSHAKE_TURN) {
        conversation.childStarted(now(), loaded);
        carryOutEffects(conversation);
        flush(started);
      }
    } catch (IOException e) {
      lose(conversation, "could not be started: " + e.getMessage());
    }
  }

  private void replace(Conversation conversation, String problem, boolean isCause)
      throws InterruptedException {
    trouble = null;
    unsent = new ByteArrayOutputStream();
    unread = new UnreadBytes();
    lose(conversation, children.kill(problem, isCause));
  }

  private void lose(Conversation conversation, String ending) {
    String lastWords = children.lastWords(ending);
    childrenLost++;
    Conversation.Loss loss = conversation.childLost(now());
    restartAt = loss.restartAt();
    boolean ready = loss.kind() != Fault.Kind.START;
    Fault.OfChild child =
        new Fault.OfChild(
            who,
            children.command(),
            ready ? loss.consequence() : "",
            lastWords,
            childrenLost,
            loss.tracing());
    report(
        new Fault(
            loss.kind(), "the child " + ending + (ready ? "" : " before it was ready"), child));
  }

  private long now() {
    return System.nanoTime() - origin;
  }

  private void send(ToChild message, Form form) {
    int before = unsent.size();
    encoder.encode(message, form, unsent);
    if (form == Form.CLASSIC) {
      unread.sent(unsent.size() - before, message instanceof ToChild.Heartbeat);
    }
  }

  public void report(Fault.Kind kind, String problem) {
    report(
        new Fault(
            kind,
            problem,
            new Fault.OfChild(who, children.command(), "", "", childrenLost, false)));
  }

  private void report(Fault fault) {
    try {
      task.fault(fault);
    } catch (RuntimeException e) {
      // Storm writes errors to ZooKeeper, and throws while that is away.
      warn("could not report an error (" + e + "): " + fault.getMessage());
    }
  }

  public void warn(String problem) {
    warnings.accept(problem);
  }
}
