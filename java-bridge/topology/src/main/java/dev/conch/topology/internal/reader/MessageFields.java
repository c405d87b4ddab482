package dev.conch.topology.internal.reader;

import dev.conch.kafka.RecordLayout;
import dev.conch.kafka.RecordLayout.Part;
import dev.conch.streams.Column;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.internal.yaml.Node;
import dev.conch.streams.internal.yaml.Suggestions;
import dev.conch.topology.ComponentSpec.Output;
import dev.conch.topology.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Checks that a Kafka sink, as written under {@code kafka}, can make messages of an input. */
record MessageFields(Node.Mapping kafka, Kind.KafkaWrite sink, List<Output> outputs) {
  /** {@code written} is where the file subscribes to the stream. */
  void check(StreamSchema input, Node written) {
    boolean clear =
        check(input, "key", (found, at) -> checkPlain(input, found, at, "choose another key"));
    for (Part part : List.of(Part.HEADERS, Part.TIMESTAMP)) {
      clear &= check(input, part.toString(), (found, at) -> checkFits(part, input, found, at));
    }
    Optional<Node> valueNode = kafka.getOrBroken("value");
    Optional<Column> value = valueNode.flatMap(node -> column(input, node));
    if (!sink.json() && clear) {
      (valueNode.isPresent() ? value : onlyColumn(input, written))
          .ifPresent(found -> checkMessage(input, found, valueNode.orElse(written)));
    }
    if (sink.settings().tombstones()
        && (kafka.getOrBroken("key").isEmpty() || (sink.json() && valueNode.isEmpty()))) {
      written.report(
          "kafka-fields",
          "a tombstone is a key with a null message, and the sink does not name both",
          "name their fields in 'key' and 'value'");
    }
    outputs.forEach(output -> checkPassesOn(input, output.stream(), written));
  }

  /** Checks the field that a key names, if it is there. False if it names none of the input's. */
  private boolean check(StreamSchema input, String key, BiConsumer<Column, Node> rule) {
    Optional<Node> node = kafka.getOrBroken(key);
    Optional<Column> column = node.flatMap(name -> column(input, name));
    column.ifPresent(found -> rule.accept(found, node.orElseThrow()));
    return column.isPresent() == node.isPresent();
  }

  static void checkFits(Part part, StreamSchema stream, Column column, Node at) {
    if (!part.fits(column.type())) {
      at.report(
          "kafka-fields",
          "'%s' of '%s' has the type %s, which cannot hold the %s"
              .formatted(column.name(), stream.name(), column.type(), part),
          "use " + part.types());
    }
  }

  private void checkMessage(StreamSchema input, Column column, Node at) {
    Type type = RecordLayout.required(column.type());
    if (!sink.settings().binary()) {
      checkPlain(input, column, at, "add encode: json");
    } else if (type != Type.Scalar.BYTES && type != Type.Scalar.ANY) {
      at.report(
          "kafka-fields",
          "'%s' of '%s' has the type %s, but the sink sends bytes"
              .formatted(column.name(), input.name(), column.type()),
          "give it the type bytes, or change 'encode'");
    }
  }

  private static Optional<Column> column(StreamSchema input, Node node) {
    Optional<String> name = node.asText("a field's name");
    int index = name.map(input.columnNames()::indexOf).orElse(-1);
    if (name.isPresent() && index < 0) {
      node.report(
          "unknown-field",
          "the input '%s' has no Storm field '%s'".formatted(input.name(), name.get()),
          Suggestions.fix(name.get(), input.columnNames()));
    }
    return index < 0 ? Optional.empty() : Optional.of(input.columns().get(index));
  }

  private Optional<Column> onlyColumn(StreamSchema input, Node at) {
    List<Column> candidates = sink.settings().candidates(input);
    if (candidates.size() == 1) {
      return Optional.of(candidates.get(0));
    }
    at.report(
        "kafka-fields",
        "'%s' has the fields %s, and the sink does not say which is the message"
            .formatted(input.name(), input.columnNames()),
        "name one in 'value', or send them all with encode: json");
    return Optional.empty();
  }

  private static void checkPlain(StreamSchema input, Column column, Node at, String fix) {
    if (!(RecordLayout.required(column.type()) instanceof Type.Scalar)) {
      at.report(
          "kafka-fields",
          "'%s' of '%s' has the type %s, which cannot be sent as it is"
              .formatted(column.name(), input.name(), column.type()),
          fix);
    }
  }

  private static void checkPassesOn(StreamSchema input, StreamSchema output, Node at) {
    boolean untyped = output.equals(StreamSchema.untyped(output.name(), input.columnNames()));
    if (!untyped && !output.columns().equals(input.columns())) {
      at.report(
          "kafka-fields",
          "the sink passes '%s' on unchanged, but '%s' has other fields or types"
              .formatted(input.name(), output.name()),
          "give the output the input's fields: " + Suggestions.list(input.columnNames()));
    }
  }
}
