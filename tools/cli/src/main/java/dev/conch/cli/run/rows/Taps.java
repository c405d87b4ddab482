package dev.conch.cli.run.rows;

import dev.conch.connector.Sink;
import dev.conch.connector.SinkWriter;
import dev.conch.connector.TaskContext;
import dev.conch.files.records.JsonRecordEncoder;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Setting;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.ComponentSpec.Input;
import dev.conch.topology.ComponentSpec.Output;
import dev.conch.topology.Grouping;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import dev.conch.wire.internal.JsonBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what every component emits, and what every sink would have written. Storm copies each
 * component, so what they gather is static, and a process has one such run.
 */
public final class Taps {
  /** The records of one stream in JSON, or why they cannot be had. */
  private static final class Gathered {
    final List<String> records = new ArrayList<>();
    @Nullable String obstacle;
  }

  private static final Map<String, Map<String, Gathered>> BY_COMPONENT = new LinkedHashMap<>();

  private Taps() {}

  /** The topology with a tap in place of each sink, and one behind every other component. */
  public static TopologySpec in(TopologySpec spec) {
    List<ComponentSpec> components = new ArrayList<>();
    for (ComponentSpec component : spec.components()) {
      String name = GivenRows.nameInFile(component);
      BY_COMPONENT.putIfAbsent(name, new LinkedHashMap<>());
      if (component.kind() instanceof Kind.Write || component.kind() instanceof Kind.KafkaWrite) {
        component.inputs().forEach(input -> gathered(name, input.stream()));
        StreamSchema receipts =
            component.outputs().stream().map(Output::stream).findFirst().orElse(null);
        components.add(
            component.withKind(new Kind.CustomSink(new Tap(name, spec.schema(), receipts))));
        continue;
      }
      components.add(component);
      List<Input> streams = tappable(spec, component, name);
      if (!streams.isEmpty()) {
        Kind tap = new Kind.CustomSink(new Tap(name, spec.schema(), null));
        components.add(
            new ComponentSpec(
                "emits of " + component.name(), tap, streams, List.of(), 1, null, Map.of()));
      }
    }
    return spec.withComponents(components);
  }

  private static List<Input> tappable(TopologySpec spec, ComponentSpec component, String name) {
    List<Input> streams = new ArrayList<>();
    for (Output output : component.outputs()) {
      StreamSchema stream = output.stream();
      boolean late = component.time() != null && stream.name().equals(ComponentSpec.Time.LATE);
      if (output.direct()) {
        gathered(name, stream).obstacle =
            "a direct stream goes only to the tasks that it names, so look at what they emit";
      } else if (!late || isRead(spec, component, stream)) {
        // With a reader, a late record would no longer be reported.
        gathered(name, stream);
        streams.add(
            new Input(component.name(), stream, new Grouping(Grouping.Mode.GLOBAL, List.of())));
      }
    }
    return streams;
  }

  private static boolean isRead(TopologySpec spec, ComponentSpec component, StreamSchema stream) {
    return spec.components().stream()
        .flatMap(other -> other.inputs().stream())
        .anyMatch(input -> input.from().equals(component.name()) && input.stream().equals(stream));
  }

  private static synchronized Gathered gathered(String component, StreamSchema stream) {
    return BY_COMPONENT
        .computeIfAbsent(component, name -> new LinkedHashMap<>())
        .computeIfAbsent(stream.name(), name -> new Gathered());
  }

  private static synchronized void gather(
      String component,
      StreamSchema stream,
      List<@Nullable Object> values,
      JsonRecordEncoder encoder) {
    Gathered gathered = gathered(component, stream);
    try {
      gathered.records.add(encoder.record(stream, values).toString());
    } catch (ValueException e) {
      gathered.obstacle = "an emit has no form in JSON: " + e.getMessage();
    }
  }

  /** By component and stream, a list of records or a sentence that says why there is none. */
  public static synchronized byte[] json() {
    JsonBuffer out = new JsonBuffer().raw('{');
    BY_COMPONENT.forEach(
        (component, streams) -> {
          out.key(component).raw('{');
          streams.forEach(
              (stream, gathered) -> {
                if (gathered.obstacle != null) {
                  out.key(stream).value(gathered.obstacle);
                } else {
                  out.key(stream).raw("[" + String.join(",", gathered.records) + "]");
                }
              });
          out.raw('}');
        });
    return out.raw('}').raw('\n').toByteArray();
  }

  private record Tap(String component, Schema schema, @Nullable StreamSchema receipts)
      implements Sink {
    @Override
    public <T> SinkWriter<T> open(
        TaskContext context, List<Sink.Input> inputs, Listener<T> listener) {
      JsonRecordEncoder encoder =
          new JsonRecordEncoder(schema, Setting.MAX_DEPTH.in(context.conf())).withNonFinite();
      return new SinkWriter<>() {
        @Override
        public void write(Sink.Input input, List<@Nullable Object> values, T handle) {
          gather(component, input.stream(), values, encoder);
          if (receipts != null) {
            listener.receipt(handle, new ArrayList<>(values));
          }
          listener.written(handle);
        }

        @Override
        public long inFlight() {
          return 0;
        }

        @Override
        public void close() {}
      };
    }
  }
}
