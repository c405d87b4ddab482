package dev.conch.component.internal.protocol;

import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.streams.internal.DecimalFields;
import dev.conch.streams.records.RecordSchema;
import dev.conch.streams.records.StreamMapper;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.ToChild;
import dev.conch.wire.internal.DeclaredStreams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pairs the streams that the host declares with the component's records. */
public final class Streams<S> {
  private static final String DEFAULT = "default";

  /**
   * How to read one source.
   *
   * @param mapper null if no record stands for the stream
   * @param keyed whether it has a fields grouping, or is a stream of the system
   * @param keyColumns where its tuples have their key; empty if they have none
   * @param holdsAny whether the record has an Object in it, which only the declared type can finish
   */
  public record Input<S>(
      StreamSchema stream,
      @Nullable StreamMapper<S> mapper,
      boolean tick,
      boolean timer,
      boolean keyed,
      List<Integer> keyColumns,
      boolean holdsAny,
      boolean holdsDecimal,
      Conformer conformer) {
    public void conform(List<@Nullable Object> values) throws ValueException {
      if (values.size() == stream.columns().size()) {
        conformer.conformTuple(stream, values);
      } else if (!values.isEmpty()) {
        conformer.conform(Type.Scalar.ANY, values);
      }
      if (holdsDecimal) {
        Snapshots.plainDecimals(values);
      }
    }
  }

  /**
   * Where a record goes.
   *
   * @param needsTypes whether its values must still be held to the stream's types
   */
  public record Output<S>(StreamSchema stream, StreamMapper<S> mapper, boolean needsTypes) {}

  public final Conformer conformer;

  private final boolean stateful;

  /** Whether the host lets any emit through, since it knows the component only by its command. */
  private final boolean open;

  private final Routes routes;
  private final @Nullable RecordSchema<S> records;
  private final Schema own;
  private final Schema offered;
  private final DeclaredStreams declared;
  private final IdentityHashMap<InputStreamInfo, Input<S>> inputs = new IdentityHashMap<>();
  private final Map<Class<?>, Output<S>> outputs = new ConcurrentHashMap<>();
  private final Map<String, StreamSchema> outputsByName = new HashMap<>();

  public Streams(@Nullable Class<S> sealedInterface, ToChild.Handshake handshake) {
    try {
      records = sealedInterface == null ? null : RecordSchema.of(sealedInterface);
    } catch (IllegalArgumentException e) {
      throw new MisuseException(String.valueOf(e.getMessage()));
    }
    own = records == null ? Schema.EMPTY : records.schema();
    offered = handshake.offer().schema();
    declared = DeclaredStreams.of(handshake);
    conformer = new Conformer(offered);
    stateful = handshake.offer().state() != null;
    open = declared.outputs().isEmpty() && !handshake.context().containsKey("stream->outputfields");
    routes = new Routes(handshake.context());
    declared.outputs().forEach(stream -> outputsByName.put(stream.wireName(), stream));
    declared.outputs().forEach(stream -> outputsByName.put(stream.name(), stream));
    StreamSchema unnamed =
        declared.outputs().size() == 1 ? declared.outputs().get(0) : outputsByName.get(DEFAULT);
    if (unnamed != null) {
      outputsByName.put("", unnamed);
      outputsByName.put(DEFAULT, unnamed);
    }
  }

  /** Throws with every record that does not match its stream, and every input that lacks one. */
  public void check(boolean inputsNeedRecords) {
    StreamCheck check = new StreamCheck(own, offered);
    List<String> problems = new ArrayList<>();
    for (InputStreamInfo source : declared.inputs()) {
      if (inputsNeedRecords && !source.stream().reserved() && recordOf(source.stream()) == null) {
        problems.add(noRecord(source.stream(), source.component()));
      }
    }
    Stream.concat(
            declared.inputs().stream().map(InputStreamInfo::stream), declared.outputs().stream())
        .forEach(
            stream -> {
              StreamMapper<S> record = recordOf(stream);
              if (record != null) {
                problems.addAll(check.problems(record, stream));
              }
            });
    if (!problems.isEmpty()) {
      throw new MisuseException(problems.stream().distinct().collect(Collectors.joining("\n")));
    }
  }

  public String noRecord(StreamSchema stream, String component) {
    return "no record among %s stands for the stream '%s' from '%s', with the fields %s: add one, or override processTuple"
        .formatted(own.streams().keySet(), stream.name(), component, stream.columnNames());
  }

  public Input<S> input(InputStreamInfo source) {
    Input<S> known = inputs.get(source);
    if (known == null) {
      StreamSchema stream = source.stream();
      StreamMapper<S> mapper = recordOf(stream);
      boolean holdsAny = mapper != null && holdsAny(mapper);
      boolean holdsDecimal = !new DecimalFields(offered, stream).isEmpty();
      boolean tick =
          stream.wireName().equals(InputStreamInfo.TICK_STREAM)
              && source.component().equals(InputStreamInfo.SYSTEM_COMPONENT);
      boolean keyed = routes.isGroupedByFields(source.component(), stream.wireName());
      known =
          new Input<>(
              stream,
              mapper,
              tick,
              source.isTimers(),
              keyed,
              keyColumns(source),
              holdsAny,
              holdsDecimal,
              conformer);
      inputs.put(source, known);
    }
    return known;
  }

  private List<Integer> keyColumns(InputStreamInfo source) {
    List<String> names = source.stream().columnNames();
    if (source.isTimers()) {
      return IntStream.range(0, names.size() - 1).boxed().toList();
    }
    List<Integer> columns =
        routes.groupingFields(source.component(), source.stream().wireName()).stream()
            .map(name -> names.indexOf(String.valueOf(name)))
            .toList();
    return columns.contains(-1) ? List.of() : columns;
  }

  /** Where a record goes. If the host declares no such stream, it is the host that says so. */
  public Output<S> output(Class<?> record) {
    Output<S> known = outputs.get(record);
    return known != null ? known : outputs.computeIfAbsent(record, this::findOutput);
  }

  public StreamSchema output(String name) {
    StreamSchema known = outputsByName.get(name);
    return known != null ? known : StreamSchema.untyped(name, List.of());
  }

  /** Throws if the host would refuse an emit, whatever its values are. */
  public void checkOutput(StreamSchema stream, int width, int task) throws ValueException {
    if (open) {
      return;
    } else if (!outputsByName.containsKey(stream.wireName())) {
      throw new ValueException(
          "the stream is not declared; the component's outputs are "
              + declared.outputs().stream().map(StreamSchema::name).toList());
    } else if (width != stream.columns().size()) {
      throw new ValueException(
          "got %d values for the fields %s".formatted(width, stream.columnNames()));
    }
    routes.check(stream.wireName(), task);
  }

  private Output<S> findOutput(Class<?> record) {
    if (records == null) {
      throw new IllegalStateException("to emit records, pass their sealed interface to super()");
    }
    StreamSchema stream = records.output(record);
    StreamMapper<S> mapper = records.mapper(record);
    StreamSchema target =
        declared.outputs().stream()
            .filter(output -> isNamesake(stream, output))
            .findFirst()
            .or(
                () ->
                    declared.outputs().stream()
                        .filter(output -> fitsDefault(stream, output))
                        .findFirst())
            .orElse(null);
    if (target == null) {
      return new Output<>(stream, mapper, false);
    }
    // A decimal travels as a number where the stream has another type.
    boolean holdsDecimal = !new DecimalFields(own, stream).isEmpty();
    return new Output<>(target, mapper, holdsDecimal || (stateful && holdsAny(mapper)));
  }

  private @Nullable StreamMapper<S> recordOf(StreamSchema stream) {
    List<StreamSchema> found =
        own.streams().values().stream()
            .filter(record -> isNamesake(record, stream))
            .limit(1)
            .toList();
    if (found.isEmpty()) {
      found =
          own.streams().values().stream().filter(record -> fitsDefault(record, stream)).toList();
    }
    return records == null || found.size() != 1
        ? null
        : records.byWireName(found.get(0).wireName()).orElseThrow();
  }

  private static boolean isNamesake(StreamSchema record, StreamSchema stream) {
    return record.wireName().equals(stream.wireName()) || record.name().equals(stream.name());
  }

  /** No record can be called "default", so that stream goes by its fields. */
  private static boolean fitsDefault(StreamSchema record, StreamSchema stream) {
    return stream.wireName().equals(DEFAULT)
        && !record.reserved()
        && record.columnNames().equals(stream.columnNames());
  }

  private boolean holdsAny(StreamMapper<S> mapper) {
    return Stream.concat(
            mapper.stream().fields().stream(),
            own.records().values().stream().flatMap(List::stream))
        .anyMatch(field -> holdsAny(field.type()));
  }

  private static boolean holdsAny(Type type) {
    if (type instanceof Type.OptionalOf optional) {
      return holdsAny(optional.element());
    } else if (type instanceof Type.ListOf list) {
      return holdsAny(list.element());
    }
    return type instanceof Type.MapOf map ? holdsAny(map.element()) : type == Type.Scalar.ANY;
  }
}
