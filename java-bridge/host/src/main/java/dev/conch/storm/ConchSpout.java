package dev.conch.storm;

import dev.conch.connector.RunningTask;
import dev.conch.storm.internal.task.ChildSpec;
import dev.conch.storm.internal.task.ChildSpecs;
import dev.conch.storm.internal.task.SpoutTask;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.ShellComponent;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichSpout;

/** Runs a spout in a child process: a replacement for Storm's {@code ShellSpout}. */
public class ConchSpout extends ShellOptions implements IRichSpout, RunningTask.Owner {
  private static final long serialVersionUID = 1;

  static {
    ChildSpecs.register(ConchSpout.class, spout -> spout.spec);
  }

  private transient SpoutTask task;

  public ConchSpout(String... command) {
    this(new ChildSpec(command));
  }

  /** Declares the default stream's fields too, as Flux's {@code FluxShellSpout} does. */
  public ConchSpout(String[] command, String[] outputFields) {
    this(new ChildSpec(command));
    super.setDefaultStream(outputFields);
  }

  public ConchSpout(ShellComponent component) {
    this(component.get_execution_command(), component.get_script());
  }

  private ConchSpout(ChildSpec spec) {
    super(spec);
    if (spec.store != null) {
      throw new IllegalArgumentException(
          "only a topology file's checkpoints can store a spout's state");
    }
  }

  /** Starts a spout that needs no subclass. */
  public static ComponentBuilder<ConchSpout> builder(String... command) {
    return new ComponentBuilder<>(command, ConchSpout::new);
  }

  /** Adds to the child's environment. As in {@code ShellSpout}, a {@code PATH} is appended. */
  public ConchSpout setEnv(Map<String, String> env) {
    spec.env = new HashMap<>(env);
    return this;
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    task = new SpoutTask(spec, conf, context, collector);
  }

  @Override
  public void activate() {
    task.setActive(true);
  }

  @Override
  public void deactivate() {
    task.setActive(false);
  }

  @Override
  public void nextTuple() {
    task.emitWaiting();
  }

  @Override
  public void ack(Object messageId) {
    task.settle(messageId, true);
  }

  @Override
  public void fail(Object messageId) {
    task.settle(messageId, false);
  }

  @Override
  public void close() {
    task.close();
  }

  /** For local runs. It is no part of the API. */
  @Override
  public final RunningTask runningTask() {
    return task;
  }
}
