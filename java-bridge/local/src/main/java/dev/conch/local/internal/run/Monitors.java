package dev.conch.local.internal.run;

import dev.conch.connector.Fault;
import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus;
import dev.conch.local.ComponentCounts;
import dev.conch.local.internal.engine.Engine;
import dev.conch.local.internal.run.Reading.Supply;
import dev.conch.local.internal.run.RunPlan.Node;
import dev.conch.metrics.MetricsServer;
import dev.conch.streams.internal.ListenAddress;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** The monitors of all of a run's tasks. */
final class Monitors {
  /** Storm serializes components, so its copies find their run by the topology's id. */
  private static final Map<String, Monitors> RUNS = new ConcurrentHashMap<>();

  private static final AtomicLong RUN_COUNT = new AtomicLong();

  /** Not made from the topology's name, which need not be fit to name a folder. */
  final String topologyId = "conch-" + RUN_COUNT.incrementAndGet() + "-0";

  final FaultLog faults;

  /** Upstream first. */
  final List<Node> components;

  final List<TaskMonitor> all = new CopyOnWriteArrayList<>();
  final List<TaskMonitor> sources = new CopyOnWriteArrayList<>();
  final List<TaskMonitor> bolts = new CopyOnWriteArrayList<>();

  private int taskCount = Integer.MAX_VALUE;
  private volatile @Nullable MetricsServer server;

  Monitors(List<Node> components, FaultLog faults) {
    this.components = components;
    this.faults = faults;
  }

  static Monitors of(TopologyContext context) {
    return Objects.requireNonNull(RUNS.get(context.getStormId()), "the run is over");
  }

  void register() {
    RUNS.put(topologyId, this);
  }

  /** The server lasts until {@link #unregister}. */
  void serveMetrics(ListenAddress address, String topology) {
    try {
      server = MetricsServer.open(address, topology, topologyId);
    } catch (IOException e) {
      throw new Fault(Fault.Kind.UNAVAILABLE, String.valueOf(e.getMessage()));
    }
  }

  void unregister() {
    RUNS.remove(topologyId);
    MetricsServer open = server;
    if (open != null) {
      open.close();
    }
  }

  /** Learns from the engine how many monitors will come. */
  void expect(Engine engine) {
    taskCount = components.stream().mapToInt(node -> engine.taskCount(node.name())).sum();
  }

  /** Call it once the task has been opened or prepared. */
  void add(TaskMonitor task) {
    boolean isSource =
        components.stream()
            .anyMatch(node -> node.isSource() && node.name().equals(task.component()));
    (isSource ? sources : bolts).add(task);
    all.add(task);
  }

  /** Whether Storm has prepared every task. */
  boolean isComplete() {
    return all.size() >= taskCount;
  }

  List<TaskMonitor> tasksOf(String component) {
    return all.stream().filter(task -> task.component().equals(component)).toList();
  }

  boolean needNotAck(String bolt) {
    return tasksOf(bolt).stream().allMatch(TaskMonitor::needNotAck);
  }

  /** Tuples that were sent to a bolt, and that it has not acked or failed. */
  long unfinished() {
    long settled = sum(bolts, bolt -> bolt.acked() + bolt.failed());
    return Math.max(0, sum(all, TaskMonitor::delivered) - settled);
  }

  /**
   * The tasks are read one after another while they run. That gives a true picture only if no count
   * changes meanwhile, so anything else is not quiet.
   */
  Reading read() {
    bolts.forEach(TaskMonitor::sampleBusy);
    boolean complete = isComplete();
    long before = moves();
    boolean idle = complete && isIdle();
    Supply supply =
        sources.stream().map(Monitors::supply).min(Comparator.naturalOrder()).orElse(Supply.OPEN);
    Reading.Sources sourceReading =
        new Reading.Sources(
            complete ? supply : Supply.OPEN,
            sum(sources, task -> task.status().held()),
            sum(sources, Monitors::movesOf));
    List<Reading.Bolt> boltReadings =
        components.stream().filter(node -> !node.isSource()).map(this::readBolt).toList();
    boolean ready = complete && all.stream().allMatch(task -> task.status().waitingFor() == null);
    boolean quiet = idle && isIdle() && moves() == before;
    return new Reading(ready, quiet, sourceReading, boltReadings);
  }

  private static Supply supply(TaskMonitor source) {
    TaskStatus status = source.status();
    if (status.finished()) {
      return Supply.EXHAUSTED;
    }
    // A file never keeps its reader waiting: if it stands still, that is for want of acks.
    boolean isFile = status.progress() != null && status.progress().totalBytes() >= 0;
    return source.isFull() || (isFile && status.held() > 0) ? Supply.BLOCKED : Supply.OPEN;
  }

  private boolean isIdle() {
    return queued() == 0
        && sum(all, TaskMonitor::watermarksSent) == sum(all, TaskMonitor::watermarksHeard)
        && sum(all, task -> task.status().inFlight()) == 0;
  }

  /** Changes when any task goes back to a checkpoint. */
  long attempts() {
    return sum(all, TaskMonitor::attempt);
  }

  long moves() {
    return sum(all, task -> movesOf(task) + task.watermarksSent() + task.watermarksHeard());
  }

  long queued() {
    return sum(all, TaskMonitor::delivered) - sum(all, TaskMonitor::received);
  }

  private static long movesOf(TaskMonitor task) {
    return task.received() + task.emitted() + task.acked() + task.failed();
  }

  private Reading.Bolt readBolt(Node component) {
    List<TaskMonitor> tasks = tasksOf(component.name());
    return new Reading.Bolt(
        component.name(),
        tasks.isEmpty() ? Duration.ZERO : tasks.get(0).tickPeriod(),
        sum(tasks, TaskMonitor::received),
        sum(tasks, task -> task.status().held()),
        tasks.stream().anyMatch(TaskMonitor::flushes),
        sum(tasks, TaskMonitor::delivered));
  }

  List<ComponentCounts> counts() {
    return components.stream().map(this::counts).toList();
  }

  private ComponentCounts counts(Node component) {
    List<TaskMonitor> tasks = tasksOf(component.name());
    Map<Integer, String> waitingFor = new TreeMap<>();
    int percentRead = -1;
    for (TaskMonitor task : tasks) {
      TaskStatus status = task.status();
      if (status.waitingFor() != null) {
        waitingFor.put(task.taskId(), status.waitingFor());
      }
      TaskStatus.Progress file = status.progress();
      if (file != null && file.totalBytes() > 0) {
        percentRead = (int) Math.min(100, 100 * file.bytesRead() / file.totalBytes());
      }
    }
    return new ComponentCounts(
        component.name(),
        component.isSource(),
        component.hasOutputs(),
        sum(tasks, TaskMonitor::received),
        sum(tasks, TaskMonitor::emitted),
        sum(tasks, TaskMonitor::acked),
        sum(tasks, TaskMonitor::failed),
        percentRead,
        waitingFor,
        tasks.stream().map(TaskMonitor::load).reduce(Load.UNKNOWN, Load::and));
  }

  static <T> long sum(List<T> items, ToLongFunction<T> count) {
    long sum = 0;
    for (T item : items) {
      sum += count.applyAsLong(item);
    }
    return sum;
  }
}
