package dev.conch.wire;

import static java.util.Objects.requireNonNull;

import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the host tells a child beyond Storm's handshake.
 *
 * @param inputs a bolt's sources, the last being its ticks; empty for a spout
 * @param tables the component's side tables, by name
 * @param state the types of the columns of a stateful bolt's key, or none if any key goes; null for
 *     a component with no state
 * @param units whether a bolt's handlers are units, whose emits pass only if they end well
 */
public record Offer(
    boolean batch,
    Limits limits,
    List<InputStreamInfo> inputs,
    List<StreamSchema> outputs,
    Schema schema,
    Map<String, Table> tables,
    @Nullable List<Type> state,
    boolean units) {
  /** What Storm's own host offers. It is left out of the handshake. */
  public static final Offer NONE =
      new Offer(
          false,
          new Limits(Integer.MAX_VALUE, Limits.DEFAULT.maxDepth()),
          List.of(),
          List.of(),
          Schema.EMPTY);

  static final int VERSION = 1;

  public Offer {
    inputs = List.copyOf(inputs);
    outputs = List.copyOf(outputs);
    tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
    state = state == null ? null : List.copyOf(state);
  }

  /** An offer with no state. */
  public Offer(
      boolean batch,
      Limits limits,
      List<InputStreamInfo> inputs,
      List<StreamSchema> outputs,
      Schema schema,
      Map<String, Table> tables) {
    this(batch, limits, inputs, outputs, schema, tables, null, false);
  }

  /** An offer with no side tables. */
  public Offer(
      boolean batch,
      Limits limits,
      List<InputStreamInfo> inputs,
      List<StreamSchema> outputs,
      Schema schema) {
    this(batch, limits, inputs, outputs, schema, Map.of());
  }

  public Offer withTables(Map<String, Table> sideTables) {
    return new Offer(batch, limits, inputs, outputs, schema, sideTables, state, units);
  }

  public Offer withState(List<Type> key) {
    return new Offer(batch, limits, inputs, outputs, schema, tables, key, units);
  }

  public Offer withUnits() {
    return new Offer(batch, limits, inputs, outputs, schema, tables, state, true);
  }

  /** For a stateful bolt: one more input, just before the ticks. */
  public Offer withTimers() {
    List<InputStreamInfo> more = new ArrayList<>(inputs);
    InputStreamInfo ticks = more.remove(more.size() - 1);
    more.add(
        new InputStreamInfo(
            more.size(), ticks.component(), InputStreamInfo.timerStream(requireNonNull(state))));
    more.add(new InputStreamInfo(more.size(), ticks.component(), ticks.stream()));
    return new Offer(batch, limits, more, outputs, schema, tables, state, units);
  }

  /** The input on which timers fire, if they are offered. */
  public Optional<InputStreamInfo> timers() {
    return inputs.stream().filter(InputStreamInfo::isTimers).findAny();
  }

  /** The offer as the plain maps and lists of docs/reference/protocol.md. */
  Map<String, Object> describe(Framing framing) {
    Map<String, Object> records = new LinkedHashMap<>();
    schema.records().forEach((name, members) -> records.put(name, describe(members)));
    Map<String, Object> offer = new LinkedHashMap<>();
    offer.put("version", VERSION);
    offer.put("role", inputs.isEmpty() ? "spout" : "bolt");
    offer.put("batch", batch);
    offer.put("maxFrameBytes", limits.maxFrameBytes());
    offer.put("maxDepth", limits.maxDepth());
    offer.put("inputs", inputs.stream().map(Offer::describe).toList());
    offer.put("outputs", outputs.stream().map(Offer::describe).toList());
    offer.put("records", records);
    if (!tables.isEmpty()) {
      Map<String, Object> described = new LinkedHashMap<>();
      tables.forEach((name, table) -> described.put(name, table.describe()));
      offer.put("tables", described);
    }
    boolean compact = batch && framing == Framing.JSON && !inputs.isEmpty();
    if (compact) {
      offer.put("compact", true);
    }
    if (compact && units) {
      offer.put("references", true);
    }
    if (units) {
      offer.put("units", true);
    }
    if (state != null) {
      offer.put("state", Map.of("key", state.stream().map(Offer::describe).toList()));
    }
    return offer;
  }

  private static Map<String, Object> describe(InputStreamInfo source) {
    Map<String, Object> input = describe(source.stream());
    input.put("component", source.component());
    return input;
  }

  private static Map<String, Object> describe(StreamSchema stream) {
    Map<String, Object> described = new LinkedHashMap<>();
    described.put("stream", stream.wireName());
    described.put("name", stream.name());
    described.put(
        "columns",
        stream.columns().stream()
            .map(
                column ->
                    Map.of(
                        "name",
                        column.name(),
                        "path",
                        column.path(),
                        "type",
                        describe(column.type())))
            .toList());
    described.put("fields", describe(stream.fields()));
    return described;
  }

  private static Object describe(List<Field> fields) {
    return fields.stream()
        .map(field -> Map.of("name", field.name(), "type", describe(field.type())))
        .toList();
  }

  private static Object describe(Type type) {
    if (type instanceof Type.OptionalOf optional) {
      return Map.of("optional", describe(optional.element()));
    } else if (type instanceof Type.ListOf list) {
      return Map.of("list", describe(list.element()));
    } else if (type instanceof Type.MapOf map) {
      return Map.of("map", describe(map.element()));
    } else if (type instanceof Type.RecordRef record) {
      return Map.of("record", record.name());
    }
    return type.toString();
  }
}
