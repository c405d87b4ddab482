package dev.conch.topology.internal.packed;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.conch.connector.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.cluster.IStormClusterState;
import org.apache.storm.daemon.worker.WorkerState;
import org.apache.storm.executor.Executor;
import org.apache.storm.generated.ClusterWorkerHeartbeat;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorStats;
import org.slf4j.LoggerFactory;

/**
 * Keeps the {@link TaskPhase} of a worker's tasks in their executors' statistics. The worker sends
 * those only once a minute, so each change is also written into the heartbeat that it last sent.
 */
final class PhaseReporter {
  private static final long POLL_NANOS = 200_000_000;
  private static final Map<WorkerState, PhaseReporter> REPORTERS = new ConcurrentHashMap<>();

  private final WorkerState worker;
  private final List<WatchedTask> tasks = new CopyOnWriteArrayList<>();
  private Map<Executor, Map<TaskPhase, Long>> counted = Map.of();
  private int writesDue;

  private PhaseReporter(WorkerState worker) {
    this.worker = worker;
  }

  static void add(WatchedTask task) {
    REPORTERS.compute(
        task.executor().getWorkerData(),
        (worker, known) -> {
          PhaseReporter reporter = known != null ? known : new PhaseReporter(worker);
          reporter.tasks.add(task);
          if (known == null) {
            Threads.daemon("conch phases", reporter::run).start();
          }
          return reporter;
        });
  }

  private void run() {
    while (!tasks.stream().allMatch(WatchedTask::isClosed)) {
      try {
        count();
        if (writesDue > 0) {
          writesDue--;
          amendHeartbeat();
        }
      } catch (RuntimeException e) {
        LoggerFactory.getLogger(PhaseReporter.class).warn("Cannot report the tasks' phases", e);
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    REPORTERS.remove(worker);
  }

  private void count() {
    Map<Executor, Map<TaskPhase, Long>> now =
        tasks.stream()
            .collect(groupingBy(WatchedTask::executor, groupingBy(WatchedTask::phase, counting())));
    if (now.equals(counted)) {
      return;
    }
    now.forEach(
        (executor, phases) -> {
          Map<TaskPhase, Long> before = counted.getOrDefault(executor, Map.of());
          for (TaskPhase phase : TaskPhase.values()) {
            long change = phases.getOrDefault(phase, 0L) - before.getOrDefault(phase, 0L);
            executor.getStats().getEmitted().incBy(phase.stream(), change);
          }
        });
    counted = now;
    // Twice, in case the worker is just sending older statistics.
    writesDue = 2;
  }

  private void amendHeartbeat() {
    Executor any = tasks.get(0).executor();
    IStormClusterState cluster = any.getStormClusterState();
    String id = worker.getTopologyId();
    var assignment = cluster.remoteAssignmentInfo(id, null);
    var slot =
        assignment == null ? null : assignment.get_executor_node_port().get(any.getExecutorId());
    long port = worker.getPort();
    ClusterWorkerHeartbeat beat =
        slot == null ? null : cluster.getWorkerHeartbeat(id, slot.get_node(), port);
    if (slot == null || beat == null) {
      return;
    }
    Map<ExecutorInfo, ExecutorStats> sent = new HashMap<>(beat.get_executor_stats());
    if (sent.isEmpty()) {
      // Nobody is to work out rates from the statistics of a start.
      beat.set_uptime_secs(0);
    }
    counted.forEach(
        (executor, phases) -> {
          List<Long> range = executor.getExecutorId();
          ExecutorStats stats =
              sent.computeIfAbsent(
                  new ExecutorInfo(range.get(0).intValue(), range.get(1).intValue()),
                  info -> executor.getStats().renderStats());
          for (TaskPhase phase : TaskPhase.values()) {
            phase.write(stats, phases.getOrDefault(phase, 0L));
          }
        });
    beat.set_executor_stats(sent);
    cluster.workerHeartbeat(id, slot.get_node(), port, beat);
  }
}
