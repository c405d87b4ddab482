package dev.conch.topology;

import dev.conch.streams.StreamSchema;
import dev.conch.topology.files.Format;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One spout or bolt of a topology file. {@code parallelism} is its number of tasks. */
public record ComponentSpec(
    String name,
    Kind kind,
    List<Input> inputs,
    List<Output> outputs,
    int parallelism,
    @Nullable Duration tick,
    Map<String, Object> config,
    List<Table> tables,
    boolean state) {
  /** A component with no side tables and no state. */
  public ComponentSpec(
      String name,
      Kind kind,
      List<Input> inputs,
      List<Output> outputs,
      int parallelism,
      @Nullable Duration tick,
      Map<String, Object> config) {
    this(name, kind, inputs, outputs, parallelism, tick, config, List.of(), false);
  }

  public ComponentSpec {
    tables = List.copyOf(tables);
    inputs = List.copyOf(inputs);
    outputs = List.copyOf(outputs);
  }

  ComponentSpec withKind(Kind other) {
    return new ComponentSpec(
        name, other, inputs, outputs, parallelism, tick, config, tables, state);
  }

  public boolean isSpout() {
    return inputs.isEmpty();
  }

  /** A subscription to a stream of the component named {@code from}. */
  public record Input(String from, StreamSchema stream, Grouping grouping) {}

  /** A stream that the component emits. On a direct one, every emit names its task. */
  public record Output(StreamSchema stream, boolean direct) {}

  /** A side table: a file, by absolute path, of a schema's {@code record}, found by {@code key}. */
  public record Table(String name, Path path, Format format, String record, String key) {}
}
