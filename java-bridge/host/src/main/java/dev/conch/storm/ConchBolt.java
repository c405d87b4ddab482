package dev.conch.storm;

import dev.conch.connector.RunningTask;
import dev.conch.storm.internal.task.BoltTask;
import dev.conch.storm.internal.task.ChildSpec;
import dev.conch.storm.internal.task.ChildSpecs;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.ShellComponent;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.tuple.Tuple;

/** Runs a bolt in a child process: a replacement for Storm's {@code ShellBolt}. */
public class ConchBolt extends ShellOptions implements IRichBolt, RunningTask.Owner {
  private static final long serialVersionUID = 1;

  static {
    ChildSpecs.register(ConchBolt.class, bolt -> bolt.spec);
  }

  private transient BoltTask task;

  public ConchBolt(String... command) {
    this(new ChildSpec(command));
  }

  /** Declares the default stream's fields too, as Flux's {@code FluxShellBolt} does. */
  public ConchBolt(String[] command, String[] outputFields) {
    this(new ChildSpec(command));
    super.setDefaultStream(outputFields);
  }

  public ConchBolt(ShellComponent component) {
    this(component.get_execution_command(), component.get_script());
  }

  private ConchBolt(ChildSpec spec) {
    super(spec);
  }

  /** Starts a bolt that needs no subclass. */
  public static ComponentBuilder<ConchBolt> builder(String... command) {
    return new ComponentBuilder<>(command, ConchBolt::new);
  }

  /** Adds to the child's environment. As in {@code ShellBolt}, a {@code PATH} is appended. */
  public ConchBolt setEnv(Map<String, String> env) {
    spec.env = new HashMap<>(env);
    return this;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    task = new BoltTask(spec, conf, context, collector);
  }

  /**
   * Queues a tuple or a tick for the child. Blocks while the window is full. Any thread may call
   * it.
   */
  @Override
  public void execute(Tuple input) {
    task.offer(input);
  }

  @Override
  public void cleanup() {
    task.close();
  }

  /** For local runs. It is no part of the API. */
  @Override
  public final RunningTask runningTask() {
    return task;
  }
}
