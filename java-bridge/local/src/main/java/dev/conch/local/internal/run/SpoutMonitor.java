package dev.conch.local.internal.run;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.streams.internal.Setting;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** Counts one spout task's tuples and their fates, and stops it. */
final class SpoutMonitor extends CollectorMonitor implements ISpoutOutputCollector {
  private static final int MOST_FRUITLESS_REPLAYS = 100;
  private static final int MOST_ERRORS_WITHOUT_EMIT = 1_000;

  private final ISpout spout;
  private final ISpoutOutputCollector storm;
  private final long maxPending;
  private final AtomicLong tracked = new AtomicLong();
  private final Replays replays = new Replays();
  private volatile boolean stopped;
  private volatile boolean emitting;
  private boolean deactivated;
  private boolean countsReplays;
  private long emittedAtError;
  private long errorsWithoutEmit;

  SpoutMonitor(
      ISpout spout,
      long maxPending,
      TopologyContext context,
      ISpoutOutputCollector storm,
      FaultLog faults) {
    super(context, faults);
    this.spout = spout;
    this.maxPending = maxPending;
    this.storm = storm;
  }

  void opened() {
    task = PlainTask.orOwn(spout);
    TaskMeter.of(context).watchSource(task, null);
    countsReplays = task.status().progress() != null;
  }

  void nextTuple() {
    emitting = true;
    if (!stopped) {
      guard(spout::nextTuple);
    } else if (!deactivated) {
      deactivated = true;
      guard(spout::deactivate);
    }
    emitting = false;
  }

  void ack(Object id) {
    guard(() -> spout.ack(id));
    acked.incrementAndGet();
  }

  void fail(Object id) {
    if (!countsReplays && replays.failed(id, acked.get()) >= MOST_FRUITLESS_REPLAYS) {
      faults.fail(
          component,
          "replayed a failing tuple "
              + MOST_FRUITLESS_REPLAYS
              + " times in a row, with no tuple acked"
              + (Setting.SHOW_VALUES.in(context.getConf()) ? ": " + Replays.describe(id) : ""));
    }
    guard(() -> spout.fail(id));
    failed.incrementAndGet();
  }

  void guard(Runnable call) {
    if (isRetired()) {
      return;
    }
    try {
      call.run();
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      crash(e);
    }
  }

  @Override
  @Nullable String hopelessAfter(Fault fault) {
    long emits = emitted.get();
    if (fault.kind() == Fault.Kind.CRASH || fault.kind() == Fault.Kind.IDLE_CRASH) {
      return crashLoop.spoutCrashed(emits);
    }
    errorsWithoutEmit = emits > emittedAtError ? 1 : errorsWithoutEmit + 1;
    emittedAtError = emits;
    // Each failed tuple may bring an error that says it is given up.
    return errorsWithoutEmit < MOST_ERRORS_WITHOUT_EMIT + failed.get()
        ? null
        : Words.count(errorsWithoutEmit, "error") + " in a row, with no tuple emitted";
  }

  @Override
  public void stopSource() {
    stopped = true;
  }

  private long pending() {
    long settled = acked.get() + failed.get();
    return tracked.get() - settled;
  }

  @Override
  public boolean isFull() {
    return maxPending > 0 && pending() >= maxPending;
  }

  @Override
  public TaskStatus status() {
    TaskStatus own = task.status();
    // What a stopped or full spout has ready cannot move, so it is not in flight.
    long inFlight = isFull() ? 0 : own.inFlight();
    if (stopped) {
      inFlight = emitting ? 1 : 0;
    }
    boolean finished = stopped || own.finished();
    return new TaskStatus(
        own.waitingFor(), inFlight, pending(), finished, own.outage(), own.progress());
  }

  @Override
  public Losses losses() {
    TaskStatus.Progress own = task.status().progress();
    long replayed = own == null ? replays.count() : own.replayed();
    long givenUp = own == null ? 0 : own.givenUp();
    return new Losses(errors.get(), replayed, failed.get() - replayed - givenUp, 0, 0);
  }

  @Override
  public List<Integer> emit(String stream, List<Object> values, @Nullable Object id) {
    List<Integer> tasks = List.of();
    beforeEmit();
    try {
      tasks = storm.emit(stream, values, id);
      track(id);
      return tasks;
    } finally {
      afterEmit(tasks.size());
    }
  }

  @Override
  public void emitDirect(int task, String stream, List<Object> values, @Nullable Object id) {
    int deliveries = 0;
    beforeEmit();
    try {
      storm.emitDirect(task, stream, values, id);
      track(id);
      deliveries = directDeliveries(task, stream);
    } finally {
      afterEmit(deliveries);
    }
  }

  private void track(@Nullable Object id) {
    if (id != null) {
      tracked.incrementAndGet();
      replays.emitted(id);
    }
  }

  @Override
  public long getPendingCount() {
    return storm.getPendingCount();
  }

  @Override
  public void flush() {
    storm.flush();
  }

  @Override
  public void reportError(Throwable error) {
    report(error);
  }
}
