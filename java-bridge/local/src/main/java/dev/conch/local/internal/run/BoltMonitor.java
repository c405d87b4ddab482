package dev.conch.local.internal.run;

import static dev.conch.storm.internal.conversation.BoltConversation.TICK_ATTEMPTS;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.storm.internal.task.Backpressure;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.Constants;
import org.apache.storm.generated.Grouping;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;

/** Counts one bolt task's inputs and outputs, and gives it its last ticks. */
sealed class BoltMonitor extends CollectorMonitor permits BatchedMonitor {
  final IBolt bolt;
  final IOutputCollector collector;

  private final Duration period;
  private final AtomicLong failedForGood = new AtomicLong();
  private final AtomicLong failedMidway = new AtomicLong();
  final AtomicLong ticksInFlight = new AtomicLong();
  private final AtomicBoolean executing = new AtomicBoolean();
  private final AtomicLong crashesInTick = new AtomicLong();
  private volatile boolean anyTracked;
  private volatile boolean ticksStopped;
  private volatile long receivedAtTick = -1;

  /** Whether the bolt only queues its inputs and ticks for a child, from any thread. */
  private volatile boolean hosted;

  /** Set if the bolt does not measure itself. */
  private volatile @Nullable TaskMeter meter;

  BoltMonitor(
      IBolt bolt,
      Duration period,
      TopologyContext context,
      IOutputCollector storm,
      FaultLog faults) {
    super(context, faults);
    this.bolt = bolt;
    this.period = period;
    this.collector = new CountingCollector(storm);
  }

  void opened() {
    task = PlainTask.orOwn(bolt);
    hosted = task != PlainTask.INSTANCE && task.takesTicks();
    if (TaskMeter.in(context) == null) {
      meter = TaskMeter.of(context);
      meter.watchBolt(task, collector);
    }
  }

  @Override
  public void sampleBusy() {
    TaskMeter own = meter;
    if (own != null) {
      own.busy.set(executing.get() ? 1 : 0);
    }
  }

  void execute(Tuple input) {
    if (isRetired()) {
      return;
    }
    if (!TupleUtils.isTick(input)) {
      if (!anyTracked) {
        anyTracked = !input.getMessageId().getAnchors().isEmpty();
      }
      executing.lazySet(true);
      hand(input);
      executing.lazySet(false);
      received.incrementAndGet();
      return;
    }
    ticksInFlight.incrementAndGet();
    if (!ticksStopped) {
      hand(input);
    }
    ticksInFlight.decrementAndGet();
  }

  @Override
  public Duration tickPeriod() {
    return task.takesTicks() ? period : Duration.ZERO;
  }

  @Override
  public void stopTicks() {
    if (!tickPeriod().isZero()) {
      ticksStopped = true;
      task.stopTicks();
    }
  }

  @Override
  public boolean flushes() {
    return hosted;
  }

  @Override
  public void flush() {
    task.flush();
  }

  @Override
  public boolean needNotAck() {
    return !anyTracked && acked.get() == 0;
  }

  @Override
  public boolean mayDeadlock() {
    return !hosted
        && context.getThisTargets().values().stream()
            .flatMap(targets -> targets.keySet().stream())
            .anyMatch(target -> Backpressure.leadsTo(context, target, component));
  }

  @Override
  public boolean isExecuting() {
    return !hosted && executing.get();
  }

  @Override
  public void tick(Executor thread) {
    Tuple tuple =
        new TupleImpl(
            context,
            new Values((int) period.toSeconds()),
            Constants.SYSTEM_COMPONENT_ID,
            (int) Constants.SYSTEM_TASK_ID,
            Constants.SYSTEM_TICK_STREAM_ID);
    crashesInTick.set(0);
    receivedAtTick = received();
    ticksInFlight.incrementAndGet();
    thread.execute(
        () -> {
          hand(tuple);
          if (!hosted) {
            collector.flush();
          }
          ticksInFlight.decrementAndGet();
        });
  }

  private void hand(Tuple tuple) {
    try {
      if (hosted) {
        // With no lock, a tick can pass an input that waits for room in the window.
        bolt.execute(tuple);
      } else {
        synchronized (this) {
          bolt.execute(tuple);
        }
      }
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      crash(e);
    }
  }

  @Override
  public TaskStatus status() {
    long ticks = ticksInFlight.get();
    TaskStatus own = task.status();
    long held = hosted ? own.held() : Math.max(0, received.get() - acked.get() - failed.get());
    return new TaskStatus(
        own.waitingFor(), ticks + own.inFlight(), held, false, own.outage(), null);
  }

  @Override
  public Losses losses() {
    long uncovered = Math.max(0, errors.get() - failed());
    return new Losses(uncovered, 0, 0, failedForGood.get(), failedMidway.get());
  }

  @Override
  @Nullable String hopelessAfter(Fault loss) {
    Fault.Kind fault = loss.kind();
    if (loss.child() != null && loss.child().tracing()) {
      crashLoop.traced();
      return null;
    }
    if ((fault == Fault.Kind.RECOVERED || fault == Fault.Kind.IDLE_CRASH)
        && !period.isZero()
        && received() == receivedAtTick
        && status().inFlight() > 0
        && crashesInTick.incrementAndGet() == TICK_ATTEMPTS) {
      return "its child crashed or hung " + TICK_ATTEMPTS + " times in a row, in a last tick";
    }
    // Longer than a child lives that hangs at its first tick.
    Duration healthySpell = RunLoop.timeout(context.getConf()).plus(period).plusMinutes(1);
    long now = System.nanoTime();
    return switch (fault) {
      case CRASH, IDLE_CRASH, BLAMED -> crashLoop.boltCrashed(acked(), failed(), now, healthySpell);
      case RECOVERED -> crashLoop.boltRecovered(acked() + failed() + emitted(), now, healthySpell);
      default -> null;
    };
  }

  private final class CountingCollector implements IOutputCollector {
    /** {@link Backpressure} finds Storm's queues through this field. */
    private final IOutputCollector storm;

    CountingCollector(IOutputCollector storm) {
      this.storm = storm;
    }

    @Override
    public List<Integer> emit(String stream, Collection<Tuple> anchors, List<Object> values) {
      List<Integer> tasks = List.of();
      beforeEmit();
      try {
        tasks = storm.emit(stream, anchors, values);
        return tasks;
      } finally {
        afterEmit(tasks.size());
      }
    }

    @Override
    public void emitDirect(
        int task, String stream, Collection<Tuple> anchors, List<Object> values) {
      int deliveries = 0;
      beforeEmit();
      try {
        storm.emitDirect(task, stream, anchors, values);
        deliveries = directDeliveries(task, stream);
      } finally {
        afterEmit(deliveries);
      }
    }

    @Override
    public void ack(Tuple input) {
      storm.ack(input);
      if (!TupleUtils.isTick(input)) {
        acked.incrementAndGet();
      }
    }

    @Override
    public void fail(Tuple input) {
      if (TupleUtils.isTick(input)) {
        return;
      }
      if (input.getMessageId().getAnchors().isEmpty()) {
        failedForGood.incrementAndGet();
      } else if (!isWholeTree(input)) {
        failedMidway.incrementAndGet();
      }
      storm.fail(input);
      failed.incrementAndGet();
    }

    /** Whether the input came from a spout to this task alone, and nothing is anchored to it. */
    private boolean isWholeTree(Tuple input) {
      String source = input.getSourceComponent();
      Map<String, Grouping> targets =
          context.getTargets(source).getOrDefault(input.getSourceStreamId(), Map.of());
      return context.getRawTopology().get_spouts().containsKey(source)
          && targets.size() == 1
          && targets.values().stream().noneMatch(Grouping::is_set_all)
          && ((TupleImpl) input).getAckVal() == 0;
    }

    @Override
    public void resetTimeout(Tuple input) {
      storm.resetTimeout(input);
    }

    @Override
    public void flush() {
      storm.flush();
    }

    @Override
    public void reportError(Throwable error) {
      // ShellBolt kills its child as it closes, and then reports the broken pipe.
      if (!(bolt instanceof ShellBolt && faults.isClosing())) {
        report(error);
      }
    }
  }
}
