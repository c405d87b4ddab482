package dev.conch.storm.internal.metrics;

import dev.conch.connector.Load;
import dev.conch.connector.RunningTask;
import dev.conch.connector.TaskStatus;
import dev.conch.connector.Threads;
import dev.conch.storm.internal.task.Backpressure;
import dev.conch.streams.internal.Setting;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.storm.Config;
import org.apache.storm.executor.Executor;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.JCQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** All that is measured of one task. It outlasts the task's children, and its recoveries. */
public final class TaskMeter {
  /** It is in a module of its own, so that the host needs no Prometheus client. */
  public static final String ENDPOINT_CLASS = "dev.conch.metrics.WorkerEndpoint";

  private static final String KEY = TaskMeter.class.getName();
  private static final Set<TaskMeter> WATCHED = ConcurrentHashMap.newKeySet();

  static {
    // Not the tasks' own threads, since a task that is stuck matters most.
    var unused =
        Executors.newSingleThreadScheduledExecutor(job -> Threads.daemon("conch meters", job))
            .scheduleWithFixedDelay(
                () -> WATCHED.forEach(TaskMeter::sample), 1, 1, TimeUnit.SECONDS);
  }

  /** {@code queue} is Storm's, if tuples wait there for the task. */
  private record Watched(
      RunningTask task, boolean isBolt, @Nullable JCQueue queue, @Nullable ReportedLoad nimbus) {}

  public final BusyTime busy = new BusyTime(System::nanoTime);
  public final TupleCounts tuples = new TupleCounts();
  public final TopologyContext context;

  private final boolean batched;
  private volatile @Nullable Watched watched;
  private volatile @Nullable ChildMetrics child;
  private volatile LongSupplier lag = () -> -1;
  private boolean closed;

  private TaskMeter(TopologyContext context, boolean batched) {
    this.context = context;
    this.batched = batched;
    context.setTaskData(KEY, this);
    if (!Setting.METRICS.in(context.getConf()).isEmpty()) {
      if (!batched) {
        context.addTaskHook(tuples);
      }
      if (!"local".equals(context.getConf().get(Config.STORM_CLUSTER_MODE))) {
        serveWorker();
      }
    }
  }

  private void serveWorker() {
    try {
      Class.forName(ENDPOINT_CLASS).getMethod("start", TopologyContext.class).invoke(null, context);
    } catch (ReflectiveOperationException | LinkageError e) {
      LoggerFactory.getLogger(TaskMeter.class)
          .warn("Cannot serve conch.metrics. Is dev.conch:conch-metrics in the topology's jar?", e);
    }
  }

  /** The task's meter. The first call must come while Storm prepares the task. */
  public static TaskMeter of(TopologyContext context) {
    TaskMeter meter = in(context);
    return meter == null ? new TaskMeter(context, false) : meter;
  }

  /** Makes the meter of a task whose Storm tuples are batches. */
  public static TaskMeter ofBatched(TopologyContext context) {
    return new TaskMeter(context, true);
  }

  /** The task's meter, if it has one. */
  public static @Nullable TaskMeter in(TopologyContext context) {
    return (TaskMeter) context.getTaskData(KEY);
  }

  /** The meters of a topology's tasks in this process. */
  public static List<TaskMeter> all(String topologyId) {
    return WATCHED.stream().filter(each -> topologyId.equals(each.context.getStormId())).toList();
  }

  /** Begins to measure. Only the first call counts. {@code collector} is the one from Storm. */
  public void watchBolt(RunningTask task, Object collector) {
    if (watched == null) {
      watch(task, true, collector);
    }
  }

  /** As {@link #watchBolt}. With no collector, Nimbus hears nothing. */
  public void watchSource(RunningTask task, @Nullable Object collector) {
    if (watched == null) {
      watch(task, false, collector);
    }
  }

  private synchronized void watch(RunningTask task, boolean isBolt, @Nullable Object collector) {
    Executor executor = Backpressure.executorBehind(collector);
    int id = context.getThisTaskId();
    // An executor's tasks share its queue.
    JCQueue queue =
        executor != null && !batched && executor.getTaskIds().get(0) == id
            ? executor.getReceiveQueue()
            : null;
    ReportedLoad nimbus = executor == null ? null : new ReportedLoad(executor.getStats(), id);
    watched = new Watched(task, isBolt, queue, nimbus);
    if (!closed) {
      WATCHED.add(this);
    }
  }

  /** {@code records} gives -1 if it does not know. Any thread may ask it. */
  public void watchLag(LongSupplier records) {
    lag = records;
  }

  /** The metrics of the task's children, which Storm registers only once. */
  public synchronized ChildMetrics watchChild(LongSupplier held) {
    ChildMetrics metrics = child == null ? new ChildMetrics(context) : child;
    metrics.watchHeld(held);
    child = metrics;
    return metrics;
  }

  /** Null for a task that runs no child. */
  public @Nullable ChildMetrics child() {
    return child;
  }

  public Load load() {
    Watched now = watched;
    if (now == null) {
      return Load.UNKNOWN;
    }
    TaskStatus status = now.task().status();
    if (now.isBolt()) {
      long queued = now.queue() == null ? 0 : now.queue().size();
      return new Load(busy.recentShare(), status.inFlight() + queued, null, status.outage());
    }
    long records = lag.getAsLong();
    return new Load(null, null, records < 0 ? null : records, status.outage());
  }

  private void sample() {
    busy.mark();
    Watched now = watched;
    if (now == null || now.nimbus() == null) {
      return;
    }
    try {
      now.nimbus().report(load());
      // Per tuple, Storm already times each execute, which waits while the child has no room.
      if (batched) {
        now.nimbus().reportCapacity(context.getThisComponentId(), busy.seconds());
      }
    } catch (RuntimeException e) {
      // An exception would end the sampling of every task.
      LoggerFactory.getLogger(TaskMeter.class).warn("Cannot report a task's load", e);
    }
  }

  public synchronized void close() {
    closed = true;
    WATCHED.remove(this);
  }
}
