package dev.conch.topology.internal.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.conch.files.Format;
import dev.conch.files.records.JsonRecordDecoder;
import dev.conch.files.records.RecordReader;
import dev.conch.streams.Column;
import dev.conch.streams.Decimals;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The key of a fields grouping, and how its values are read and shown.
 *
 * @param stream the input's stream, cut down to the key's columns in the grouping's order
 * @param fromText whether the source is a text or CSV file, whose untyped values are strings
 */
public record GroupingKey(StreamSchema stream, Schema schema, boolean fromText) {
  private static final int MAX_DEPTH = 200;

  public static GroupingKey of(TopologySpec topology, ComponentSpec.Input input) {
    StreamSchema whole = input.stream();
    List<String> names = whole.columnNames();
    List<Column> columns =
        input.grouping().columns().stream()
            .map(name -> whole.columns().get(names.indexOf(name)))
            .toList();
    boolean fromText =
        topology.components().stream()
            .filter(source -> source.name().equals(input.from()))
            .anyMatch(source -> readsText(source.kind()));
    return new GroupingKey(
        new StreamSchema(whole.name(), whole.wireName(), whole.fields(), columns),
        topology.schema(),
        fromText);
  }

  private static boolean readsText(Kind kind) {
    return (kind instanceof Kind.Read file && file.format() != Format.JSONL)
        || (kind instanceof Kind.KafkaRead topic
            && topic.decoding() == Kind.KafkaRead.Decoding.TEXT
            && topic.layout().meta().isEmpty());
  }

  /** The columns' types, with {@code any} left only where the values' type is not known. */
  public List<Type> types() {
    return stream.columns().stream()
        .map(
            column ->
                fromText && column.type() == Type.Scalar.ANY ? Type.Scalar.STRING : column.type())
        .toList();
  }

  public RecordReader reader(Format format, InputStream in) {
    return format.reader(in, stream, schema, MAX_DEPTH);
  }

  /** One key from a command's arguments. */
  public List<@Nullable Object> parse(List<String> words) throws ValueException, IOException {
    if (words.size() != stream.columns().size()) {
      throw new ValueException(
          "give one value for each of " + stream.columnNames() + ", not " + words.size());
    }
    List<@Nullable Object> values = new ArrayList<>();
    List<Type> types = types();
    for (int i = 0; i < words.size(); i++) {
      values.add(parse(new Column(stream.columns().get(i).path(), types.get(i)), words.get(i)));
    }
    return values;
  }

  private @Nullable Object parse(Column column, String word) throws ValueException, IOException {
    Type type = column.type();
    while (type instanceof Type.OptionalOf optional && !word.isEmpty()) {
      type = optional.element();
    }
    StreamSchema alone = new StreamSchema(stream.name(), "", List.of(), List.of(column));
    if (type == Type.Scalar.STRING) {
      return word;
    } else if (type == Type.Scalar.ANY) {
      try {
        return new JsonRecordDecoder(schema, MAX_DEPTH).record(alone, "[" + word + "]").get(0);
      } catch (ValueException notJson) {
        return word;
      }
    }
    // Any other value reads as it would from a line of a file.
    byte[] line = (word.replaceAll("[\r\n]", " ") + "\n").getBytes(UTF_8);
    List<@Nullable Object> values =
        Format.LINES.reader(new ByteArrayInputStream(line), alone, schema, MAX_DEPTH).read();
    if (values == null) {
      throw new ValueException("expected " + type + ", got nothing").within(column.name());
    }
    return values.get(0);
  }

  /** Strings are quoted, so that 7 and "7" can be told apart. Equal amounts look the same. */
  public String show(List<@Nullable Object> values) {
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      parts.add(stream.columns().get(i).name() + "=" + showValue(values.get(i)));
    }
    return String.join(", ", parts);
  }

  private static String showValue(@Nullable Object value) {
    if (value instanceof String text) {
      return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof BigDecimal amount) {
      return Decimals.key(amount).toPlainString();
    } else if (value instanceof List<?> list) {
      return list.stream().map(GroupingKey::showValue).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> showValue(entry.getKey()) + ": " + showValue(entry.getValue()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    }
    return String.valueOf(value);
  }
}
