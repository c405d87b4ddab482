package dev.conch.flow.batched;

import dev.conch.connector.RunningTask;
import dev.conch.connector.TaskStatus;
import dev.conch.flow.StormTasks;
import dev.conch.flow.batched.time.EventTime;
import dev.conch.flow.batched.window.WindowSpec;
import dev.conch.flow.pertuple.SinkBolt;
import dev.conch.flow.pertuple.SourceSpout;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.storm.internal.state.StateKeys;
import dev.conch.storm.internal.task.ChildSpec;
import dev.conch.storm.internal.task.ChildSpecs;
import dev.conch.storm.internal.task.TaskState;
import dev.conch.streams.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IComponent;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a source, a child or a sink in the batched delivery. The component's own streams are still
 * declared and subscribed to, so Storm's topology describes the groupings, but nothing is emitted
 * on them: all batches and receipts go directly from task to task on {@link #STREAM}, in one order.
 */
public final class BatchedBolt implements IRichBolt, RunningTask.Owner {
  public static final String STREAM = "~conch";

  private static final long serialVersionUID = 1;
  private static final TaskStatus STARTING = new TaskStatus("its task to start", 0, 0, false);

  private final IComponent component;
  private final Timing timing;
  private final @Nullable Checkpointing checkpointing;
  private transient TopologyContext context;
  private transient volatile StormFacing task;

  /** {@code component} is what the per-tuple delivery would run. */
  public BatchedBolt(IComponent component, Timing timing, @Nullable Checkpointing checkpointing) {
    this.timing = timing;
    this.component = component;
    this.checkpointing = checkpointing;
  }

  /**
   * Subscribes a component to the batches of those that it reads, and to its readers' receipts. A
   * source's {@code downstream} has its peers too.
   */
  public static void connect(BoltDeclarer bolt, Set<String> upstream, Set<String> downstream) {
    Stream.concat(upstream.stream(), downstream.stream())
        .forEach(other -> bolt.directGrouping(other, STREAM));
    if (upstream.isEmpty()) {
      bolt.allGrouping(Coordinator.NAME, STREAM);
    }
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.context = context;
    ExecutorThreads.add(context);
    TaskMeter meter = TaskMeter.ofBatched(context);
    // The meter is to ask the task as a whole, and not a stage that a recovery may replace.
    RunningTask whole = () -> task == null ? STARTING : task.status();
    if (component instanceof IRichSpout) {
      meter.watchSource(whole, collector);
    } else {
      meter.watchBolt(whole, collector);
    }
    if (checkpointing == null) {
      task = newStage(new StageSetup(conf, context, collector, timing, null, null));
      return;
    }
    ChildSpec child = ChildSpecs.of(component);
    List<Type> key = null;
    if (component instanceof WindowSpec window) {
      key = StateKeys.types(window.output(), window.key());
    } else if (child != null && child.stateful) {
      key = TaskState.key(child, context);
    }
    CheckpointedTask checkpointed =
        new CheckpointedTask(
            checkpointing
                .store()
                .open(TaskState.owner(key, StormRoutes.taskCount(context), conf, context)),
            key == null
                ? text -> false
                : TaskState.keys(checkpointing.schema(), key, context)::owns,
            child != null,
            StormTasks.context(conf, context, collector::reportError, () -> {}),
            attempt ->
                newStage(new StageSetup(conf, context, collector, timing, checkpointing, attempt)));
    task = checkpointed;
    checkpointed.begin();
  }

  private Stage newStage(StageSetup setup) {
    ChildSpec child = ChildSpecs.of(component);
    if (child != null) {
      return component instanceof IRichBolt
          ? new ChildStage(child, setup)
          : new SpoutStage(child, setup);
    }
    ThreadStage stage;
    if (component instanceof SinkBolt sink) {
      stage = new SinkStage(sink.sink(), sink.inputs(), setup);
    } else if (component instanceof WindowSpec window) {
      stage = new WindowStage(window, setup);
    } else {
      stage = new SourceStage(((SourceSpout) component).source(), setup);
    }
    stage.start();
    return stage;
  }

  @Override
  public void execute(Tuple input) {
    if (input.getSourceComponent().equals(Coordinator.NAME)) {
      task.activate(input.getBoolean(0));
    } else if (input.getSourceStreamId().equals(STREAM)) {
      task.post(input);
    } else if (TupleUtils.isTick(input)) {
      task.tick(input.getValues());
    }
  }

  @Override
  public void cleanup() {
    // Storm also stops a task that it never started.
    if (task != null) {
      ExecutorThreads.remove(context);
      TaskMeter.of(context).close();
      task.close();
    }
  }

  @Override
  public BatchedTask runningTask() {
    return task;
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    component.declareOutputFields(declarer);
    EventTime time = timing.source();
    if (time != null && time.lateStream() != null) {
      List<String> columns = ((SourceSpout) component).source().stream().columnNames();
      declarer.declareStream(time.lateStream(), new Fields(columns));
    }
    declarer.declareStream(STREAM, true, new Fields("message", "attempt"));
  }

  @Override
  public @Nullable Map<String, Object> getComponentConfiguration() {
    return component.getComponentConfiguration();
  }
}
