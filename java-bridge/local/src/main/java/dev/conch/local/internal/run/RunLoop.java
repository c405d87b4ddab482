package dev.conch.local.internal.run;

import static java.util.Objects.requireNonNull;

import dev.conch.local.RunListener;
import dev.conch.local.RunProgress;
import dev.conch.local.RunProgress.Phase;
import dev.conch.local.RunResult;
import dev.conch.local.RunResult.Status;
import dev.conch.local.internal.engine.Engine;
import dev.conch.streams.internal.ListenAddress;
import dev.conch.streams.internal.Setting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/** Watches one topology on the embedded Storm, on a thread of its own, from start to result. */
public final class RunLoop {
  private static final long POLL_MILLIS = 5;
  private static final long PROGRESS_MILLIS = 200;

  /** Storm's default for {@code topology.subprocess.timeout.secs}, by way of the supervisor's. */
  private static final int DEFAULT_TIMEOUT_SECS = 30;

  private final RunPlan plan;
  private final @Nullable Duration limit;
  private final @Nullable ListenAddress metrics;
  private final RunListener listener;
  private final FaultLog faults;
  private final Monitors monitors;
  private final ExecutorService tickThreads = Executors.newCachedThreadPool();
  private volatile @Nullable CompletableFuture<RunResult> result;
  private volatile boolean stopRequested;
  private long startNanos;
  private boolean stopping;
  private @Nullable Reading last;
  private long limitFrom = -1;
  private long attempts;

  /** The limit is how long the sources may run; null lets them run to their end. */
  public RunLoop(
      RunPlan plan,
      @Nullable Duration limit,
      @Nullable ListenAddress metrics,
      RunListener listener) {
    this.metrics = metrics;
    this.plan = plan;
    this.limit = limit;
    this.listener = listener;
    this.faults = new FaultLog(listener);
    this.monitors = new Monitors(plan.components(), faults);
  }

  public synchronized void start() {
    if (result != null) {
      throw new IllegalStateException("a run starts only once");
    }
    startNanos = System.nanoTime();
    Map<String, Object> conf = new HashMap<>(plan.conf());
    conf.put(Config.STORM_ID, monitors.topologyId);
    conf.putIfAbsent(Config.TOPOLOGY_MULTILANG_LOG_HANDLER, ListenerLogHandler.class.getName());
    if (metrics != null) {
      conf.put(Setting.METRICS.name(), metrics.toString());
      monitors.serveMetrics(metrics, plan.name());
    }
    tellProgress(Phase.STARTING);
    monitors.register();
    try {
      Engine engine =
          Engine.start(
              plan.name(), conf, plan.monitoredTopology(), e -> faults.crash("Storm", 0, e));
      monitors.expect(engine);
      result =
          CompletableFuture.supplyAsync(
              () -> run(engine), job -> new Thread(job, "conch-run").start());
    } catch (RuntimeException | Error e) {
      monitors.unregister();
      throw e;
    }
  }

  public RunResult await() throws InterruptedException {
    try {
      return requireNonNull(result, "the run has not been started").get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }

  public void stop() {
    stopRequested = true;
  }

  public void abort() {
    stopRequested = true;
    faults.fail(plan.name(), "was stopped at once, with work in flight");
  }

  public void close() {
    CompletableFuture<RunResult> started = result;
    if (started != null && !started.isDone()) {
      abort();
      started.join();
    }
  }

  private RunResult run(Engine engine) {
    try (engine) {
      try {
        if (plan.components().isEmpty()) {
          awaitStop();
        } else {
          do {
            watch(timeout(plan.conf()));
          } while (!takeLastCheckpoint());
        }
        FaultLog audit = new FaultLog(listener);
        Audit.enter(monitors, audit);
        if (faults.halted() == null && faults.reasons().isEmpty() && audit.reasons().isEmpty()) {
          monitors.all.forEach(TaskMonitor::runSucceeded);
        }
      } catch (InterruptedException e) {
        abort();
      } finally {
        faults.beginClosing();
        tickThreads.shutdownNow();
      }
    } finally {
      monitors.unregister();
    }
    return conclude();
  }

  /** With no monitors there is nothing to read, and a benchmark is not to see this thread. */
  private void awaitStop() throws InterruptedException {
    last = monitors.read();
    while (faults.halted() == null && !stopRequested && !isPastLimit(now())) {
      Thread.sleep(PROGRESS_MILLIS);
    }
    stopping = true;
  }

  /** How long anything may stand still. */
  static Duration timeout(Map<String, Object> conf) {
    return Duration.ofSeconds(
        ObjectReader.getInt(
            conf.get(Config.TOPOLOGY_SUBPROCESS_TIMEOUT_SECS), DEFAULT_TIMEOUT_SECS));
  }

  private void watch(Duration timeout) throws InterruptedException {
    Duration hold =
        Duration.ofSeconds(
            ObjectReader.getInt(plan.conf().get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS), 0));
    Ending ending = new Ending(timeout, hold);
    Outages outages = new Outages(monitors, timeout);
    long progressAt = 0;
    while (faults.halted() == null) {
      if (attempts != monitors.attempts()) {
        attempts = monitors.attempts();
        ending = new Ending(timeout, hold);
      }
      Reading reading = monitors.read();
      long now = now();
      stopping |= stopRequested || isPastLimit(now);
      if (stopping) {
        monitors.sources.forEach(TaskMonitor::stopSource);
        ending.stop(now);
      }
      if (!take(ending, reading, now)) {
        last = reading;
        while (limitFrom >= 0 && !stopRequested && outages.tooEarlyToTell(now() - limitFrom)) {
          Thread.sleep(POLL_MILLIS);
        }
        outages.enterLasting();
        return;
      }
      outages.check(reading, now);
      if (now >= progressAt) {
        tellProgress(stopping ? Phase.STOPPING : Phase.RUNNING);
        progressAt = now + PROGRESS_MILLIS;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** Returns false if the topology has gone back to an earlier one, and so has work to do again. */
  private boolean takeLastCheckpoint() throws InterruptedException {
    Duration patience = timeout(plan.conf());
    long askedAt = now();
    while (faults.halted() == null
        && attempts == monitors.attempts()
        && monitors.sources.stream().filter(source -> !source.takeLastCheckpoint(true)).count()
            > 0) {
      boolean isAway = monitors.all.stream().anyMatch(Outages::awaitsStore);
      boolean isHopeless = stopping && (isAway || !requireNonNull(last).ready());
      if (isHopeless || now() - askedAt >= patience.toMillis()) {
        faults.fail(
            plan.name(),
            (isAway ? "could not reach its state store for" : "could not take")
                + " its last checkpoint, so the next run repeats the work since the one before");
      }
      Thread.sleep(POLL_MILLIS);
    }
    if (faults.halted() != null || attempts == monitors.attempts()) {
      return true;
    }
    monitors.sources.forEach(source -> source.takeLastCheckpoint(false));
    return false;
  }

  /** The limit counts from the tasks' start, so that a short one is not used up by Storm's own. */
  private boolean isPastLimit(long now) {
    if (limitFrom < 0 && monitors.isComplete()) {
      limitFrom = now;
    }
    return limit != null && limitFrom >= 0 && now - limitFrom >= limit.toMillis();
  }

  /** Returns whether the run goes on. */
  private boolean take(Ending ending, Reading reading, long now) {
    Ending.Step step = ending.next(reading, now);
    if (step instanceof Ending.StopTicks) {
      monitors.bolts.forEach(TaskMonitor::stopTicks);
    } else if (step instanceof Ending.Tick tick) {
      for (TaskMonitor task : monitors.tasksOf(tick.bolt())) {
        task.flush();
        if (!task.tickPeriod().isZero()) {
          task.tick(tickThreads);
        }
      }
    } else if (step instanceof Ending.Warn warning) {
      for (Reading.Bolt holder : warning.holders()) {
        listener.warning(
            holder.name(),
            0,
            "has not acked " + Words.count(holder.held(), "input") + ", and the sources are idle");
      }
    } else if (step instanceof Ending.Stuck stuck) {
      blame(stuck.holders(), reading.sources().pending());
      return false;
    } else if (step instanceof Ending.CutOff) {
      Audit.enterCutOff(monitors, reading, ending);
      return false;
    }
    return !(step instanceof Ending.Done);
  }

  private void blame(List<Reading.Bolt> holders, long pending) {
    String still =
        "; nothing has moved for %d s (%s)"
            .formatted(timeout(plan.conf()).toSeconds(), Config.TOPOLOGY_SUBPROCESS_TIMEOUT_SECS);
    List<Reading.Bolt> debtors =
        holders.stream().filter(bolt -> !monitors.needNotAck(bolt.name())).toList();
    for (Reading.Bolt debtor : debtors) {
      faults.distrust(debtor.name(), "never acked " + Words.count(debtor.held(), "input") + still);
    }
    if (debtors.isEmpty() && (holders.isEmpty() || pending > 0)) {
      faults.distrust(
          plan.name(),
          Words.count(pending, "tuple")
              + " never completed, as when a bolt acks twice or anchors to an input after its ack"
              + still);
    }
  }

  private RunResult conclude() {
    Status status = faults.halted();
    if (status == null) {
      Audit.enter(monitors, faults);
      Audit.enterLateEmits(monitors, requireNonNull(last));
      status = stopping ? Status.STOPPED : Status.DONE;
    } else if (status == Status.OUTPUT_CLOSED) {
      Audit.enterOtherSinks(monitors);
    }
    List<String> reasons = faults.reasons();
    if (!reasons.isEmpty() && status != Status.FILE_ERROR) {
      status = Status.FAILED;
    }
    return new RunResult(
        plan.name(), plan.delivery(), status, Duration.ofMillis(now()), monitors.counts(), reasons);
  }

  private void tellProgress(Phase phase) {
    listener.progress(new RunProgress(phase, Duration.ofMillis(now()), monitors.counts()));
  }

  private long now() {
    return (System.nanoTime() - startNanos) / 1_000_000;
  }
}
