package dev.conch.local.internal.run;

import dev.conch.connector.Fault;
import dev.conch.connector.Load;
import dev.conch.connector.RunningTask;
import dev.conch.storm.internal.metrics.TaskMeter;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** Stands between Storm and one task, and counts what passes. */
abstract sealed class CollectorMonitor implements TaskMonitor permits BoltMonitor, SpoutMonitor {
  final String component;
  final TopologyContext context;
  final FaultLog faults;

  final AtomicLong received = new AtomicLong();

  final AtomicLong emitted = new AtomicLong();
  final AtomicLong acked = new AtomicLong();
  final AtomicLong failed = new AtomicLong();

  /** Errors that the component reported of its own accord. */
  final AtomicLong errors = new AtomicLong();

  /** Deliveries beyond one for each emit. */
  private final AtomicLong fanOut = new AtomicLong();

  final CrashLoop crashLoop = new CrashLoop();

  /** A component has no task of its own until it has been opened. */
  volatile RunningTask task = PlainTask.INSTANCE;

  private volatile boolean broken;

  CollectorMonitor(TopologyContext context, FaultLog faults) {
    this.component = context.getThisComponentId();
    this.context = context;
    this.faults = faults;
  }

  @Override
  public final String component() {
    return component;
  }

  @Override
  public final int taskId() {
    return context.getThisTaskId();
  }

  @Override
  public long received() {
    return received.get();
  }

  @Override
  public long emitted() {
    return emitted.get();
  }

  @Override
  public long acked() {
    return acked.get();
  }

  @Override
  public long failed() {
    return failed.get();
  }

  @Override
  public final Load load() {
    return TaskMeter.of(context).load();
  }

  @Override
  public final void runSucceeded() {
    task.runSucceeded();
  }

  /** Notes a fault of a child that had started. Returns why the run must end, if it must. */
  abstract @Nullable String hopelessAfter(Fault fault);

  @Override
  public long delivered() {
    return emitted.get() + fanOut.get();
  }

  final void beforeEmit() {
    emitted.incrementAndGet();
  }

  final void afterEmit(int deliveries) {
    if (deliveries != 1) {
      fanOut.addAndGet(deliveries - 1L);
    }
  }

  /** Storm drops a direct emit to a task that does not subscribe to the stream. */
  final int directDeliveries(int task, String stream) {
    Map<String, ?> targets = context.getThisTargets().get(stream);
    return targets != null && targets.containsKey(context.getComponentId(task)) ? 1 : 0;
  }

  final void report(Throwable error) {
    String hopeless = null;
    if (error instanceof Fault fault && fault.child() != null && !faults.isClosing()) {
      hopeless = fault.kind() == Fault.Kind.START ? crashLoop.startFailed() : hopelessAfter(fault);
    }
    if (faults.record(component, taskId(), error, hopeless)) {
      errors.incrementAndGet();
    }
  }

  /** Ends the run in the component's name. Left to Storm, the exception would halt the worker. */
  final void crash(Throwable error) {
    broken = true;
    if (faults.isClosing()) {
      // Storm ends a thread by interrupting it, and the exception has used that interrupt up.
      Thread.currentThread().interrupt();
    } else {
      faults.crash(component, taskId(), error);
    }
  }

  /** A component that has crashed may be only half set up, so what it throws now is noise. */
  final void close(Runnable cleanUp) {
    TaskMeter.of(context).close();
    try {
      cleanUp.run();
    } catch (RuntimeException e) {
      if (!broken) {
        faults.record(component, taskId(), e, null);
        faults.distrust(component, "failed to close");
      }
    }
  }

  /** Whether the component gets no more calls, except the one that closes it. */
  final boolean isRetired() {
    return broken || faults.isClosing();
  }
}
