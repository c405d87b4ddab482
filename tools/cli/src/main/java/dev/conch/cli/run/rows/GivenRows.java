package dev.conch.cli.run.rows;

import dev.conch.connector.Fault;
import dev.conch.files.FileChecks;
import dev.conch.files.records.JsonRecordDecoder;
import dev.conch.files.records.ReadOptions;
import dev.conch.kafka.RecordLayout;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Setting;
import dev.conch.streams.internal.yaml.Suggestions;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.ComponentSpec.Input;
import dev.conch.topology.ComponentSpec.Output;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a test's rows in place of a topology's sources. */
public final class GivenRows {
  /** The key of a row that stands for Kafka's timestamp, if no field holds that. */
  private static final String TIMESTAMP = "__timestamp";

  /** A guess, which only decides how many rows travel in one batch. */
  private static final int ROW_BYTES = 1 << 10;

  private final TopologySpec spec;
  private final List<ComponentSpec> components = new ArrayList<>();

  /** By a spout's name and one of its further streams, the source that emits that stream. */
  private final Map<List<String>, String> moved = new HashMap<>();

  private GivenRows(TopologySpec spec) {
    this.spec = spec;
  }

  /**
   * The topology with these rows as its sources.
   *
   * @param json an object that has, for a source, its rows or else its rows by stream
   * @throws Fault if they do not fit, or a source that never ends has none
   */
  public static TopologySpec in(TopologySpec spec, String json) {
    return new GivenRows(spec).replace(json);
  }

  /** The name by which the topology file knows a component of the changed topology. */
  static String nameInFile(ComponentSpec component) {
    return component.kind() instanceof Kind.CustomSource custom
            && custom.source() instanceof RowSource rows
        ? rows.standsFor()
        : component.name();
  }

  private TopologySpec replace(String json) {
    Map<?, ?> given = parse(json);
    List<ComponentSpec> sources =
        spec.components().stream().filter(ComponentSpec::isSpout).toList();
    allowOnly(given, sources.stream().map(ComponentSpec::name).toList(), "the topology", "source");
    for (ComponentSpec source : sources) {
      Object rows = given.get(source.name());
      if (rows != null) {
        addStandIns(source, rows);
      } else if (source.kind() instanceof Kind.Command
          || (source.kind() instanceof Kind.Read read
              && !read.path().equals(FileChecks.STANDARD))) {
        components.add(source);
      } else {
        throw mistake(
            "'%s' never ends, so give it rows, or an empty list".formatted(source.name()));
      }
    }
    spec.components().stream()
        .filter(bolt -> !bolt.isSpout())
        .forEach(
            bolt ->
                components.add(bolt.withInputs(bolt.inputs().stream().map(this::move).toList())));
    return spec.withComponents(components);
  }

  private Map<?, ?> parse(String json) {
    try {
      if (decoder(ReadOptions.DEFAULT).parse(json) instanceof Map<?, ?> bySource) {
        return bySource;
      }
      throw mistake("the rows must be an object, as in {\"SOURCE\": [ROW, ROW]}");
    } catch (ValueException e) {
      throw mistake("the rows: " + e.getMessage());
    }
  }

  private Input move(Input input) {
    String from = moved.getOrDefault(List.of(input.from(), input.stream().name()), input.from());
    return new Input(from, input.stream(), input.grouping());
  }

  /** A source has one stream, so a spout's other streams get sources of their own. */
  private void addStandIns(ComponentSpec source, Object rows) {
    List<Output> outputs =
        source.time() == null ? source.outputs() : source.outputs().subList(0, 1);
    List<String> names = outputs.stream().map(output -> output.stream().name()).toList();
    if (outputs.isEmpty() || outputs.stream().anyMatch(Output::direct)) {
      throw mistake(
          "rows cannot stand in for '%s', which has no stream or a direct one"
              .formatted(source.name()));
    }
    String usual = names.contains("default") ? "default" : names.get(0);
    Map<?, ?> byStream = rows instanceof Map<?, ?> map ? map : Map.of(usual, rows);
    allowOnly(byStream, names, "'" + source.name() + "'", "stream");
    String main = names.stream().filter(byStream::containsKey).findFirst().orElse(usual);
    for (Output output : outputs) {
      StreamSchema stream = output.stream();
      String name = source.name() + (stream.name().equals(main) ? "" : "." + stream.name());
      moved.put(List.of(source.name(), stream.name()), name);
      Object own = byStream.get(stream.name());
      components.add(
          new ComponentSpec(
              name,
              new Kind.CustomSource(read(source, stream, own == null ? List.of() : own)),
              List.of(),
              source.time() == null ? List.of(output) : source.outputs(),
              1,
              null,
              source.config(),
              List.of(),
              false,
              null,
              source.time()));
    }
  }

  private RowSource read(ComponentSpec source, StreamSchema stream, Object given) {
    if (!(given instanceof List<?> list)) {
      throw mistake("the rows of '%s' must be a list".formatted(source.name()));
    }
    JsonRecordDecoder decoder =
        decoder(
            source.kind() instanceof Kind.KafkaRead topic
                ? topic.options()
                : source.kind() instanceof Kind.Read file ? file.options() : ReadOptions.DEFAULT);
    List<RowSource.Row> rows = new ArrayList<>();
    for (Object row : list) {
      int number = rows.size() + 1;
      try {
        boolean bare = !(row instanceof Map || row instanceof List) && stream.columns().size() == 1;
        List<@Nullable Object> values =
            decoder.parsedRecord(stream, bare ? Collections.singletonList(row) : row);
        rows.add(
            new RowSource.Row(values, number, ROW_BYTES, timestamp(source, row, values, decoder)));
      } catch (ValueException e) {
        throw mistake("row %d of '%s': %s".formatted(number, source.name(), e.getMessage()));
      }
    }
    return new RowSource(source.name(), stream, rows);
  }

  private static @Nullable Long timestamp(
      ComponentSpec source,
      @Nullable Object row,
      List<@Nullable Object> values,
      JsonRecordDecoder decoder)
      throws ValueException {
    if (!(source.kind() instanceof Kind.KafkaRead topic)
        || source.time() == null
        || source.time().field() != null) {
      return null;
    }
    String field = topic.layout().meta().get(RecordLayout.Part.TIMESTAMP);
    Object time =
        field != null
            ? values.get(source.outputs().get(0).stream().columnNames().indexOf(field))
            : row instanceof Map<?, ?> object ? object.get(TIMESTAMP) : null;
    if (time instanceof String) {
      time = decoder.parsedValue(Type.Scalar.TIMESTAMP, time);
    }
    if (time instanceof Instant instant) {
      return instant.toEpochMilli();
    } else if (time instanceof Long millis) {
      return millis;
    }
    throw new ValueException(
        "the source's time is Kafka's timestamp, so give the row one as '%s'"
            .formatted(field != null ? field : TIMESTAMP));
  }

  private JsonRecordDecoder decoder(ReadOptions options) {
    return new JsonRecordDecoder(spec.schema(), Setting.MAX_DEPTH.in(spec.config()), options)
        .withNonFinite();
  }

  private static void allowOnly(Map<?, ?> given, List<String> names, String owner, String what) {
    for (Object key : given.keySet()) {
      if (!names.contains(key.toString())) {
        throw mistake(
            "%s has no %s '%s'; %s"
                .formatted(owner, what, key, Suggestions.fix(key.toString(), names)));
      }
    }
  }

  private static Fault mistake(String problem) {
    return new Fault(Fault.Kind.UNREADABLE, problem);
  }
}
