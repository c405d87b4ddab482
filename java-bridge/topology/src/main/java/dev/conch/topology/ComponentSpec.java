package dev.conch.topology;

import dev.conch.files.Format;
import dev.conch.files.records.ReadOptions;
import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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
    boolean state,
    @Nullable Duration ttl,
    @Nullable Time time) {
  /** A component with no side tables and no state. */
  public ComponentSpec(
      String name,
      Kind kind,
      List<Input> inputs,
      List<Output> outputs,
      int parallelism,
      @Nullable Duration tick,
      Map<String, Object> config) {
    this(name, kind, inputs, outputs, parallelism, tick, config, List.of(), false, null, null);
  }

  public ComponentSpec {
    tables = List.copyOf(tables);
    inputs = List.copyOf(inputs);
    outputs = List.copyOf(outputs);
  }

  public ComponentSpec withKind(Kind other) {
    return new ComponentSpec(
        name, other, inputs, outputs, parallelism, tick, config, tables, state, ttl, time);
  }

  public ComponentSpec withInputs(List<Input> others) {
    return new ComponentSpec(
        name, kind, others, outputs, parallelism, tick, config, tables, state, ttl, time);
  }

  /** The components that it reads. */
  public Set<String> upstream() {
    return inputs.stream().map(Input::from).collect(Collectors.toSet());
  }

  /** Whether it has {@code state}, or open windows. */
  public boolean isStateful() {
    return state || kind instanceof Kind.Window;
  }

  /** The streams that it reads as its child is told them, by the component that emits them. */
  public Map<String, List<StreamSchema>> inputStreams(Schema schema) {
    Map<String, List<StreamSchema>> streams = new HashMap<>();
    for (Input input : inputs) {
      streams.computeIfAbsent(input.from(), from -> new ArrayList<>()).add(input.received(schema));
    }
    return streams;
  }

  public boolean isSpout() {
    return inputs.isEmpty();
  }

  /** The types of a key of the state; none if no input is grouped by fields. */
  public List<Type> stateKey(Schema schema) {
    return inputs.stream()
        .filter(Input::byFields)
        .findFirst()
        .map(input -> input.stateKey(schema))
        .orElse(List.of());
  }

  /** A subscription to a stream of the component named {@code from}. */
  public record Input(String from, StreamSchema stream, Grouping grouping) {
    public boolean byFields() {
      return grouping.mode() == Grouping.Mode.FIELDS;
    }

    /** The stream as its reader has it. Lines that no schema describes have no type there. */
    public StreamSchema received(Schema schema) {
      return stream.equals(Output.LINES) && !schema.streams().containsValue(stream)
          ? StreamSchema.untyped(stream.name(), stream.columnNames())
          : stream;
    }

    /** The key as its reader has it. */
    public List<Type> stateKey(Schema schema) {
      return new Input(from, received(schema), grouping).keyTypes();
    }

    /** The types of the grouping's columns. */
    public List<Type> keyTypes() {
      Map<String, Type> columns = new HashMap<>();
      stream.columns().forEach(column -> columns.put(column.name(), column.type()));
      return grouping.columns().stream()
          .map(name -> columns.getOrDefault(name, Type.Scalar.ANY))
          .toList();
    }
  }

  /** A stream that the component emits. On a direct one, every emit names its task. */
  public record Output(StreamSchema stream, boolean direct) {
    /** What a source of lines emits if it names no stream. */
    public static final StreamSchema LINES =
        StreamSchema.flatten(
            "default", "default", List.of(new Field("line", Type.Scalar.STRING)), Map.of());
  }

  /**
   * A source's event time.
   *
   * @param field the column that holds it, or null for Kafka's timestamp
   */
  public record Time(@Nullable String field, Duration lag, Duration idle) {
    /** The stream for late records, which follows the main one in the source's outputs. */
    public static final String LATE = "late";
  }

  /** A side table: a file, by absolute path, of a schema's {@code record}, found by {@code key}. */
  public record Table(
      String name, Path path, Format format, ReadOptions options, String record, String key) {}
}
