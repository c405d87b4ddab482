package dev.conch.storm;

import dev.conch.storm.internal.task.ChildSpec;
import dev.conch.streams.StreamSchema;
import java.util.List;
import java.util.Map;
import org.apache.storm.topology.IComponent;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.utils.Utils;

/**
 * The configuration methods of Storm's shell components and of Flux's wrappers for them. None is
 * final: Flux reaches them by reflection, through the public copies that javac gives a subclass.
 */
abstract class ShellOptions implements IComponent {
  private static final long serialVersionUID = 1;

  final ChildSpec spec;

  ShellOptions(ChildSpec spec) {
    this.spec = spec;
  }

  /** What is added to the child's environment. */
  public Map<String, String> getEnv() {
    return Map.copyOf(spec.env);
  }

  public boolean shouldChangeChildCWD() {
    return spec.changeDirectory;
  }

  /**
   * Whether the child runs in the topology's {@code resources} (the default) or where the worker
   * does.
   */
  public void changeChildCWD(boolean changeDirectory) {
    spec.changeDirectory = changeDirectory;
  }

  /** Sets one of the component's settings. The value may be a list. */
  public void addComponentConfig(String key, Object value) {
    spec.config.put(key, value);
  }

  /** Declares the fields of the stream {@code default}. */
  public void setDefaultStream(String[] outputFields) {
    setNamedStream(Utils.DEFAULT_STREAM_ID, outputFields);
  }

  /** Declares an output stream with no types, in place of any earlier one of that name. */
  public void setNamedStream(String name, String[] outputFields) {
    spec.outputs.removeIf(stream -> stream.wireName().equals(name));
    spec.outputs.add(StreamSchema.untyped(name, List.of(outputFields)));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    spec.declare(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return spec.config;
  }
}
