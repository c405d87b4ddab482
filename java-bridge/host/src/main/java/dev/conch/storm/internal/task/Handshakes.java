package dev.conch.storm.internal.task;

import dev.conch.storm.internal.task.TaskDescription.Edge;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.internal.Setting;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.TopologyContext;

/** Describes a task to its child. */
public final class Handshakes {
  private Handshakes() {}

  public static List<InputStreamInfo> sources(Schema schema, TopologyContext context) {
    return sources(schema, Map.of(), TopologyContexts.describe(context));
  }

  static List<InputStreamInfo> sources(ChildSpec spec, TopologyContext context) {
    return sources(spec.schema, spec.inputs, TopologyContexts.describe(context));
  }

  /**
   * The streams that reach a bolt, and last its ticks. {@code known} is as {@link
   * ChildSpec#inputs}.
   */
  public static List<InputStreamInfo> sources(
      Schema schema, Map<String, List<StreamSchema>> known, TaskDescription task) {
    List<InputStreamInfo> sources = new ArrayList<>();
    for (Edge input : task.inputs()) {
      // Storm subscribes to system streams for its own use, and some have no declared fields.
      List<String> fields = task.streamsOf(input.from()).get(input.stream());
      if (fields != null && !input.stream().equals(InputStreamInfo.TICK_STREAM)) {
        StreamSchema stream =
            known.getOrDefault(input.from(), List.of()).stream()
                .filter(each -> each.wireName().equals(input.stream()))
                .findAny()
                .orElseGet(() -> typed(schema, input.stream(), fields));
        sources.add(new InputStreamInfo(sources.size(), input.from(), stream));
      }
    }
    sources.add(InputStreamInfo.ticks(sources.size(), schema));
    return sources;
  }

  static ToChild.Handshake of(
      ChildSpec spec,
      boolean units,
      List<InputStreamInfo> sources,
      Map<String, Object> conf,
      TopologyContext context) {
    return of(spec, units, sources, conf, TopologyContexts.describe(context), context.getPIDDir());
  }

  /** A spout has no sources. {@code units} is for a bolt in the batched delivery. */
  public static ToChild.Handshake of(
      ChildSpec spec,
      boolean units,
      List<InputStreamInfo> sources,
      Map<String, Object> conf,
      TaskDescription task,
      String pidDir) {
    Map<String, StreamSchema> outputs = new LinkedHashMap<>();
    spec.outputs.forEach(stream -> outputs.put(stream.wireName(), stream));
    // A subclass declares its streams to Storm, not to the builder.
    task.streamsOf(task.component())
        .forEach(
            (stream, fields) -> {
              if (!stream.startsWith("__")) {
                outputs.computeIfAbsent(stream, name -> typed(spec.schema, name, fields));
              }
            });
    Offer offer =
        new Offer(
            Setting.BATCH.in(conf),
            new HostConfig(conf).limits(),
            sources,
            List.copyOf(outputs.values()),
            spec.schema);
    if (spec.stateful) {
      offer = offer.withState(TaskState.key(sources, task));
    }
    if (units) {
      offer = spec.stateful ? offer.withUnits().withTimers() : offer.withUnits();
    }
    return new ToChild.Handshake(conf, pidDir, task.context(), offer);
  }

  private static StreamSchema typed(Schema schema, String stream, List<String> fields) {
    return schema
        .byWireName(stream)
        .filter(typed -> typed.columnNames().equals(fields))
        .orElseGet(() -> StreamSchema.untyped(stream, fields));
  }

  /** The {@code context} of a handshake. */
  public static Map<String, Object> describe(TopologyContext context) {
    return TopologyContexts.describe(context).context();
  }
}
