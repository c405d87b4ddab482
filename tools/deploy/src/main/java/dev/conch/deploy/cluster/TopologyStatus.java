package dev.conch.deploy.cluster;

import dev.conch.connector.Load;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Nimbus and the store know of a topology and its components. */
public record TopologyStatus(
    TopologyOverview overview,
    Restarts workerRestarts,
    @Nullable Failure latestWorkerRestart,
    @Nullable CheckpointStatus checkpoints,
    List<Component> components) {
  /**
   * Rates and failures cover the last ten minutes. They are null until a worker has reported, and
   * so is a source's input. The load is that of the workers' last reports.
   */
  public record Component(
      String name,
      int tasks,
      @Nullable Double inPerSecond,
      @Nullable Double outPerSecond,
      @Nullable Long failed,
      Load load,
      Restarts restarts,
      @Nullable Failure latestError) {}

  /** Children or workers that were replaced. Unless {@code exact}, there may have been more. */
  public record Restarts(long count, boolean exact) {}

  public record Failure(Instant time, Address worker, String text) {}
}
