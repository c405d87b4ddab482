package dev.conch.topology.internal.reader;

import dev.conch.kafka.RecordLayout;
import dev.conch.kafka.RecordLayout.Part;
import dev.conch.streams.Column;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.internal.yaml.Node;
import dev.conch.streams.internal.yaml.Suggestions;
import dev.conch.topology.Kind;
import dev.conch.topology.Kind.KafkaRead.Decoding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that a Kafka source, as written under {@code kafka}, can fill its stream. */
record SourceFields(Node.Mapping kafka, KnownTypes types) {
  void check(Kind.KafkaRead source, StreamSchema stream) {
    if (types.mayLackColumns(stream) || !checkMeta(source.layout(), stream)) {
      return;
    }
    List<Column> columns = source.layout().message(stream).columns();
    boolean text = source.decoding() == Decoding.TEXT;
    List<Type> fitting = List.of(text ? Type.Scalar.STRING : Type.Scalar.BYTES, Type.Scalar.ANY);
    if (source.decoding() != Decoding.JSON
        && (columns.size() != 1
            || !fitting.contains(RecordLayout.required(columns.get(0).type())))) {
      boolean binary =
          columns.size() == 1 && RecordLayout.required(columns.get(0).type()) == Type.Scalar.BYTES;
      kafka
          .get("decode")
          .orElse(kafka)
          .report(
              "kafka-fields",
              "%s, but '%s' has %s%s"
                  .formatted(
                      text ? "text fills one string field" : "a message fills one bytes field",
                      stream.name(),
                      describe(columns),
                      source.layout().meta().isEmpty() ? "" : " besides those of 'meta'"),
              text
                  ? "use decode: " + (binary ? "bytes" : "json")
                  : "give it one field of the type bytes, and name any others in 'meta'");
    }
    List<Column> required =
        columns.stream().filter(column -> !RecordLayout.takesNull(column.type())).toList();
    if (source.layout().tombstones() && !required.isEmpty()) {
      kafka
          .get("tombstones")
          .orElse(kafka)
          .report(
              "kafka-fields",
              "a tombstone leaves the message's fields null, but '%s' has %s"
                  .formatted(stream.name(), describe(required)),
              "make them optional");
    }
  }

  /** Whether it is clear which fields are left for the message. */
  private boolean checkMeta(RecordLayout layout, StreamSchema stream) {
    if (!(kafka.getOrBroken("meta").orElse(null) instanceof Node.Mapping meta)) {
      return kafka.getOrBroken("meta").map(Node::isBlank).orElse(true);
    }
    Map<String, Part> filled = new HashMap<>();
    layout
        .meta()
        .forEach(
            (part, name) -> {
              Node at = meta.get(part.toString()).orElseThrow();
              int index = stream.columnNames().indexOf(name);
              if (index < 0) {
                at.report(
                    "unknown-field",
                    "'%s' has no Storm field '%s'".formatted(stream.name(), name),
                    Suggestions.fix(name, stream.columnNames()));
              } else if (filled.putIfAbsent(name, part) != null) {
                at.report(
                    "kafka-fields",
                    "'%s' already holds the %s".formatted(name, filled.get(name)),
                    "give each a field of its own");
              } else {
                MessageFields.checkFits(part, stream, stream.columns().get(index), at);
              }
            });
    return filled.size() == meta.entries().size();
  }

  private static List<String> describe(List<Column> columns) {
    return columns.stream().map(column -> column.name() + ": " + column.type()).toList();
  }
}
