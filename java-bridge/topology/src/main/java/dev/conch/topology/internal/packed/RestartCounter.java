package dev.conch.topology.internal.packed;

import dev.conch.storm.internal.task.Backpressure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.daemon.Acker;
import org.apache.storm.executor.Executor;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;
import org.slf4j.LoggerFactory;

/**
 * Reports that a worker has started again. One that is killed or runs out of heap cannot say so as
 * it ends, so each start is noted in a file beside the worker's log.
 */
final class RestartCounter {
  private static final AtomicBoolean NOTED = new AtomicBoolean();

  private RestartCounter() {}

  /** Each task calls this, as a worker hook that links on Storm 2.8 does not on 2.4. */
  static void taskStarts(Map<String, Object> conf, TopologyContext context, Object collector) {
    Executor executor = Backpressure.executorBehind(collector);
    if (executor == null || NOTED.getAndSet(true)) {
      return;
    }
    Path logs =
        Path.of(
            ConfigUtils.workerArtifactsRoot(
                conf, context.getStormId(), context.getThisWorkerPort()));
    try {
      long count = noteStart(logs.resolve("conch-restarts"), context.getThisWorkerTasks());
      if (count > 0) {
        report(new WorkerRestart(count, logs), executor, context);
      }
    } catch (Exception e) {
      LoggerFactory.getLogger(RestartCounter.class).warn("Cannot count this worker's restarts", e);
    }
  }

  /** How often the slot has restarted with these tasks. Other tasks mean a rebalance. */
  static long noteStart(Path file, List<Integer> tasks) throws IOException {
    String assignment = tasks.stream().sorted().toList().toString();
    List<String> before = Files.exists(file) ? Files.readAllLines(file) : List.of();
    boolean restart = before.size() == 2 && before.get(1).equals(assignment);
    long count = restart ? Long.parseLong(before.get(0)) + 1 : 0;
    Files.write(file, List.of(Long.toString(count), assignment));
    return count;
  }

  /** Storm keeps ten errors for a component. The acker has none that this one could push out. */
  private static void report(WorkerRestart restart, Executor executor, TopologyContext context)
      throws Exception {
    String component =
        context.getComponentTasks(Acker.ACKER_COMPONENT_ID).isEmpty()
            ? context.getComponentId(1)
            : Acker.ACKER_COMPONENT_ID;
    executor
        .getStormClusterState()
        .reportError(
            context.getStormId(),
            component,
            Utils.hostname(),
            context.getThisWorkerPort().longValue(),
            restart);
  }
}
