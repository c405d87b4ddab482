package dev.conch.cli.workbench;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.Fault;
import dev.conch.storm.internal.child.Supervisor;
import dev.conch.storm.internal.conversation.Conversation;
import dev.conch.storm.internal.conversation.ConversationSettings;
import dev.conch.storm.internal.task.HostConfig;
import dev.conch.streams.StreamSchema;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.internal.tables.SideTables;
import dev.conch.wire.FromChild;
import dev.conch.wire.ToChild;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for Storm around one supervised child, until its work is done or it crashes. Unless a
 * method says otherwise, it runs on the supervisor's thread.
 */
abstract sealed class TryTask implements Supervisor.Task permits TryBoltTask, TrySpoutTask {
  private static final long BUFFER_BYTES = 64 << 20;
  private static final long PAUSE_CHECK_NANOS = Duration.ofMillis(200).toNanos();

  final TriedComponent tried;
  final StormView storm;
  final EventPrinter printer;
  final ToChild.Handshake handshake;
  final ConversationSettings settings;
  final Supervisor supervisor;

  private final CountDownLatch ended = new CountDownLatch(1);
  private final Debugger debugger;
  private long checkPauseAt;

  TryTask(TriedComponent tried, StormView storm, EventPrinter printer, Path pidDir)
      throws UsageException {
    this.tried = tried;
    this.storm = storm;
    this.printer = printer;
    try {
      handshake = storm.handshake(pidDir);
      settings = new HostConfig(storm.conf()).settings(Duration.ZERO, BUFFER_BYTES);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    debugger = new Debugger(pidDir);
    supervisor =
        new Supervisor(
            tried.component().name(),
            debugger.offeredTo(tried.launch()),
            handshake,
            settings.framing(),
            this);
    supervisor.supply(SideTables.sources(tried.topology(), tried.component()));
  }

  abstract Conversation conversation();

  /** The inputs that the child is working on. */
  abstract List<Long> current();

  /** The input behind what the child does now, if it can be only one. */
  final List<Long> cause() {
    List<Long> current = current();
    return current.size() == 1 ? current : List.of();
  }

  /** Runs the trial, on the caller's thread, and returns when the child is gone. */
  void run(PidDirectory pids) throws InterruptedException, UsageException {
    conversation().checkUnreadStreams();
    if (tried.emitsAnything()) {
      conversation().allowUndeclaredStreams();
    }
    supervisor.start(conversation());
    pids.onClose(
        () -> {
          if (debugger.isPaused()) {
            supervisor.abandon();
          } else {
            supervisor.close();
          }
        });
    ended.await();
    supervisor.close();
  }

  /** Returns whether the child is at a breakpoint, where no time counts against it. */
  final boolean excusePause(long now) {
    checkPauseAt = now + PAUSE_CHECK_NANOS;
    boolean paused = debugger.isPaused();
    if (paused) {
      conversation().restartClock(now);
    }
    return paused;
  }

  @Override
  public final long dueAt() {
    return debugger.isOffered() ? checkPauseAt : Conversation.NEVER;
  }

  /** Any thread may call it. */
  final void end() {
    supervisor.finish();
    ended.countDown();
  }

  final boolean hasEnded() {
    return ended.getCount() == 0;
  }

  /** Shows an emit and returns where it would go, or throws if Storm would refuse it. */
  final List<Integer> show(
      List<Long> at, String stream, List<@Nullable Object> values, int task, boolean tracked) {
    List<Integer> tasks = storm.route(stream, values, task);
    Optional<StreamSchema> declared = tried.output(stream).map(ComponentSpec.Output::stream);
    printer.emit(
        at,
        declared.map(StreamSchema::name).orElse(stream),
        declared.map(StreamSchema::columnNames).orElse(List.of()),
        values,
        task,
        tracked);
    return tasks;
  }

  public void changed(Map<String, @Nullable String> changes) {
    changes.forEach((key, value) -> printer.changed(cause(), key, value));
  }

  final void flush() {
    if (!printer.flush()) {
      end();
    }
  }

  @Override
  public void fault(Fault fault) {
    String problem = fault.problem() + requireNonNull(fault.child()).lastWords();
    switch (fault.kind()) {
      case REPORTED, CUT_SHORT, REPEATED -> printer.problem(current(), "error", problem);
      case UNAVAILABLE -> printer.retry(current(), fault.problem());
      case REFUSED ->
          printer.problem(
              current(),
              "refused",
              tried.emitsAnything()
                  ? problem + "\n(--emits declares a command's streams and fields)"
                  : problem);
      case START, IDLE_CRASH, CRASH, RECOVERED, BLAMED -> {
        printer.problem(current(), "crash", problem);
        end();
      }
      default -> throw new IllegalStateException("a trial has no store, source or sink");
    }
  }

  /** Standard error has a thread of its own, which calls this too. */
  @Override
  public final void log(FromChild.Log line) {
    printer.log(cause(), line);
    supervisor.wake();
  }

  @Override
  public final void metric(FromChild.Metric metric) {
    printer.metric(cause(), metric);
  }

  @Override
  public final void childStarted(long pid, boolean replacement) {}

  @Override
  public final void measured(int tuples, long roundTripNanos) {}
}
