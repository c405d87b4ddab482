package dev.conch.topology.internal.packed;

import dev.conch.connector.RunningTask;
import dev.conch.connector.TaskStatus;
import dev.conch.flow.batched.BatchedBolt;
import dev.conch.flow.batched.Coordinator;
import dev.conch.storm.internal.task.Backpressure;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.storm.executor.Executor;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IComponent;
import org.jspecify.annotations.Nullable;

/** Works out the {@link TaskPhase} of a task in a worker. */
final class WatchedTask {
  private static final TaskStatus IDLE = new TaskStatus(null, 0, 0, false);

  private final Executor executor;
  private final IComponent component;
  private final BooleanSupplier busy;
  private final boolean checkpoints;
  private final boolean batchedSource;
  private boolean atLastCheckpoint;
  private volatile boolean closed;

  private WatchedTask(
      Executor executor,
      IComponent component,
      BooleanSupplier busy,
      Map<String, Object> conf,
      TopologyContext context) {
    this.executor = executor;
    this.component = component;
    this.busy = busy;
    checkpoints = conf.containsKey(PackedTopology.CHECKPOINT_STORE);
    batchedSource =
        context.getThisSources().keySet().stream()
            .anyMatch(input -> input.get_componentId().equals(Coordinator.NAME));
  }

  /**
   * Reports the phases of a task that Storm has started. Null outside a worker.
   *
   * @param busy whether it has work that only Storm's calls show
   */
  static @Nullable WatchedTask watch(
      IComponent component,
      BooleanSupplier busy,
      Map<String, Object> conf,
      TopologyContext context,
      Object collector) {
    Executor executor = Backpressure.executorBehind(collector);
    if (executor == null) {
      return null;
    }
    WatchedTask task = new WatchedTask(executor, component, busy, conf, context);
    PhaseReporter.add(task);
    return task;
  }

  Executor executor() {
    return executor;
  }

  void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }

  TaskPhase phase() {
    TaskStatus status =
        component instanceof RunningTask.Owner owner ? owner.runningTask().status() : IDLE;
    if (executor.getWorkerData().getIsTopologyActive().get()) {
      atLastCheckpoint = false;
    } else if (isDrained(status)) {
      return TaskPhase.DRAINED;
    }
    return status.waitingFor() == null && status.outage() == null
        ? TaskPhase.RUNNING
        : TaskPhase.STARTING;
  }

  private boolean isDrained(TaskStatus status) {
    if (checkpoints && component instanceof BatchedBolt bolt) {
      // A source's last checkpoint is whole only with the parts of all other tasks.
      atLastCheckpoint |= !batchedSource || bolt.runningTask().takeLastCheckpoint(false);
      return atLastCheckpoint;
    }
    return status.inFlight() == 0
        && status.held() == 0
        && executor.getReceiveQueue().size() == 0
        && !busy.getAsBoolean();
  }
}
