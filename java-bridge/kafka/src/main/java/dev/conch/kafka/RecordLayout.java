package dev.conch.kafka;

import dev.conch.streams.Column;
import dev.conch.streams.Field;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.Type.Scalar;
import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Which fields of a source's stream hold what of a record. It loads no class of Kafka.
 *
 * @param meta the Storm field of each part that is wanted. The message fills all the others.
 * @param tombstones whether a record with no message is a tuple too, with null in those others
 */
public record RecordLayout(Map<Part, String> meta, boolean tombstones) implements Serializable {
  public static final RecordLayout MESSAGE_ONLY = new RecordLayout(Map.of(), false);

  /** What a record has besides its message. */
  public enum Part {
    KEY("string or bytes"),
    HEADERS("map<string>, map<bytes> or, for names that repeat, a map of lists of those"),
    TIMESTAMP("timestamp, or long for milliseconds"),
    TOPIC("string"),
    PARTITION("int or long"),
    OFFSET("long");

    private final String types;

    Part(String types) {
      this.types = types;
    }

    /** The types that it {@link #fits}, in words. */
    public String types() {
      return types;
    }

    public boolean fits(Type declared) {
      Type type = required(declared);
      return type == Scalar.ANY
          || switch (this) {
            case KEY -> type == Scalar.STRING || type == Scalar.BYTES;
            case HEADERS ->
                type instanceof Type.MapOf map
                    && KEY.fits(
                        required(map.element()) instanceof Type.ListOf list
                            ? list.element()
                            : map.element());
            case TIMESTAMP -> type == Scalar.TIMESTAMP || type == Scalar.LONG;
            case TOPIC -> type == Scalar.STRING;
            case PARTITION -> type == Scalar.INT || type == Scalar.LONG;
            case OFFSET -> type == Scalar.LONG;
          };
    }

    /** As a topology file spells it. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public RecordLayout {
    // Sorted, so that equal layouts serialize to equal bytes.
    meta = Collections.unmodifiableMap(new TreeMap<>(meta));
  }

  /** The part of the stream that the message fills. */
  public StreamSchema message(StreamSchema stream) {
    return meta.isEmpty() ? stream : without(stream, meta.values());
  }

  static StreamSchema without(StreamSchema stream, Collection<String> names) {
    List<Column> columns =
        stream.columns().stream().filter(column -> !names.contains(column.name())).toList();
    List<String> kept = columns.stream().map(column -> column.path().get(0)).toList();
    List<Field> fields =
        stream.fields().stream().filter(field -> kept.contains(field.name())).toList();
    return new StreamSchema(stream.name(), stream.wireName(), fields, columns);
  }

  /** The type without its {@code optional}. */
  public static Type required(Type type) {
    return type instanceof Type.OptionalOf optional ? required(optional.element()) : type;
  }

  public static boolean takesNull(Type type) {
    return type instanceof Type.OptionalOf || type == Scalar.ANY;
  }
}
