package dev.conch.conformance.suite;

import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.file.SchemaFile;
import dev.conch.wire.Offer;
import dev.conch.wire.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fixture's streams, and its place in the topology. */
public final class Fixture {
  private static final List<String> TYPED =
      List.of("Plain", "Blob", "Time", "Maybe", "Lists", "Maps", "Flat", "Nested");
  static final List<String> INPUTS =
      Stream.concat(Stream.of("Steps", "More"), TYPED.stream()).toList();
  static final List<String> OUTPUTS =
      Stream.concat(Stream.of("default", "Other", "Direct", "Renamed", "Note"), TYPED.stream())
          .toList();

  private static final Schema SCHEMA = load();
  public static final Source TICKS = Source.ticks(INPUTS.size(), SCHEMA);

  private Fixture() {}

  private static Schema load() {
    try {
      return Resources.read(folder -> SchemaFile.load(folder.resolve("fixture.yaml")));
    } catch (InvalidFileException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  static Schema schema() {
    return SCHEMA;
  }

  static Source source(String name) {
    return new Source(INPUTS.indexOf(name), name.equals("More") ? "other" : "source", stream(name));
  }

  private static StreamSchema stream(String name) {
    return Objects.requireNonNull(SCHEMA.streams().get(name));
  }

  /** The offer, whether or not it is made. */
  public static Offer offer(boolean bolt, boolean batch, Opening opening) {
    List<Source> inputs =
        bolt
            ? Stream.concat(INPUTS.stream().map(Fixture::source), Stream.of(TICKS)).toList()
            : List.of();
    return new Offer(
        batch,
        opening.limits(),
        inputs,
        opening.outputs().stream().map(Fixture::stream).toList(),
        SCHEMA,
        opening.tables(),
        opening.state() == null ? null : opening.state().key());
  }

  /** Storm's description of the task. */
  public static Map<String, @Nullable Object> context(Offer offer) {
    Map<String, Map<String, List<String>>> sources = new LinkedHashMap<>();
    for (Source source : offer.inputs()) {
      if (!source.equals(TICKS)) {
        sources
            .computeIfAbsent(source.component(), component -> new LinkedHashMap<>())
            .put(
                source.stream().wireName(),
                source.stream().columnNames().stream()
                    .map(name -> name.replace('.', '_'))
                    .toList());
      }
    }
    Map<String, List<String>> outputs = new LinkedHashMap<>();
    offer.outputs().forEach(stream -> outputs.put(stream.wireName(), stream.columnNames()));
    Map<String, @Nullable Object> context = new LinkedHashMap<>();
    context.put("taskid", 3);
    context.put("componentid", "fixture");
    context.put(
        "task->component",
        Map.of("1", "source", "2", "other", "3", "fixture", "4", "sink", "7", "sink", "9", "sink"));
    context.put("streams", List.copyOf(outputs.keySet()));
    context.put("stream->outputfields", outputs);
    context.put("stream->target->grouping", Map.of());
    context.put("source->stream->grouping", Map.of());
    context.put("source->stream->fields", sources);
    return context;
  }
}
