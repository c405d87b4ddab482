package dev.conch.storm.internal.task;

import dev.conch.connector.RunningTask;
import dev.conch.process.Launch;
import dev.conch.storm.internal.child.Supervisor;
import dev.conch.storm.internal.conversation.ConversationSettings;
import dev.conch.storm.internal.metrics.ChildMetrics;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.storm.internal.recording.Recorder;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Setting;
import dev.conch.wire.FromChild;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.ToChild;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.task.TopologyContext;

/** What a bolt's task and a spout's have in common: a supervised child, its log and its metrics. */
public abstract class HostTask implements Supervisor.Task, RunningTask {
  protected final ConversationSettings settings;
  protected final ToChild.Handshake handshake;
  protected final Supervisor supervisor;
  final TaskMeter meter;
  private final Map<String, Set<Integer>> subscribers = new HashMap<>();
  private final Set<String> directOutputs;
  private final ChildLogHandler log;
  private final ChildMetrics metrics;

  protected HostTask(
      Class<?> owner,
      ChildSpec spec,
      boolean units,
      List<InputStreamInfo> sources,
      Map<String, Object> conf,
      TopologyContext context) {
    settings = new HostConfig(conf).settings(spec.tick, Backpressure.bufferBytes(context));
    handshake = Handshakes.of(spec, units, sources, conf, context);
    String who =
        "component '" + context.getThisComponentId() + "', task " + context.getThisTaskId();
    supervisor = new Supervisor(who, launch(spec, context), handshake, settings.framing(), this);
    supervisor.supply(spec.tables);
    String folder = Setting.RECORD_DIR.in(conf);
    if (!folder.isEmpty()) {
      supervisor.record(
          new Recorder.Destination(
              Path.of(folder), context.getThisComponentId(), context.getThisTaskId()));
    }
    context
        .getThisTargets()
        .forEach(
            (stream, components) ->
                components
                    .keySet()
                    .forEach(
                        component ->
                            subscribers
                                .computeIfAbsent(stream, key -> new HashSet<>())
                                .addAll(context.getComponentTasks(component))));
    log = new ChildLogHandler(owner, spec.command, conf, context);
    directOutputs = spec.directOutputs;
    meter = TaskMeter.of(context);
    metrics = meter.watchChild(() -> status().held());
  }

  private static Launch launch(ChildSpec spec, TopologyContext context) {
    Path directory = spec.changeDirectory ? Path.of(context.getCodeDir()) : null;
    if (spec.directory != null) {
      directory = Path.of(context.getCodeDir()).resolve(spec.directory);
    }
    Map<String, String> env = new HashMap<>(spec.env);
    env.computeIfPresent("PATH", (key, path) -> System.getenv(key) + File.pathSeparator + path);
    // A topology with no resources has no such folder.
    return new Launch(
        spec.command,
        spec.directory != null || (directory != null && Files.isDirectory(directory))
            ? directory
            : null,
        env);
  }

  protected final void checkRoute(String stream, int task) {
    if (directOutputs.contains(stream) != (task != 0)) {
      throw new IllegalArgumentException(
          task == 0
              ? "the stream is direct, and the emit names no task"
              : "the emit names a task, and the stream is not direct");
    } else if (task != 0) {
      requireSubscriber(stream, task);
    }
  }

  /** Storm drops a direct emit to any other task without a word. */
  final void requireSubscriber(String stream, int task) {
    if (!subscribers.getOrDefault(stream, Set.of()).contains(task)) {
      throw new IllegalArgumentException("task " + task + " does not subscribe to the stream");
    }
  }

  public void close() {
    meter.close();
    supervisor.close();
    stopped();
  }

  /** Called once the child is gone for good. */
  protected void stopped() {}

  /** Stops the child at once, and does not let it close: its work is being taken back. */
  public final void abandon() {
    supervisor.abandon();
    stopped();
  }

  @Override
  public void measure() {
    meter.watchSource(this, null);
  }

  @Override
  public final void childStarted(long pid, boolean replacement) {
    log.childStarted(pid);
    if (replacement) {
      metrics.restarted();
    }
  }

  @Override
  public final void log(FromChild.Log line) {
    log.log(line);
  }

  @Override
  public final void metric(FromChild.Metric metric) {
    try {
      metrics.update(metric.name(), metric.params());
    } catch (ValueException | RuntimeException e) {
      supervisor.warn("ignored the metric '" + metric.name() + "': " + e.getMessage());
    }
  }

  @Override
  public final void measured(int tuples, long roundTripNanos) {
    metrics.measured(tuples, roundTripNanos);
  }
}
