package dev.conch.files.records;

import static dev.conch.streams.Type.Scalar.ANY;

import dev.conch.streams.Column;
import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.streams.internal.EncodedText;
import dev.conch.wire.Framing;
import dev.conch.wire.Weigher;
import dev.conch.wire.internal.JsonReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decodes JSON that someone else wrote: it may have more keys than the schema, or other dates. */
public final class JsonRecordDecoder {
  /** A row's own object, and that of a flattened record, are no part of a value's depth. */
  private static final int ROW_DEPTH = 2;

  private final Schema schema;
  private final Conformer conformer;
  private Weigher weigher;
  private final JsonText text;
  private final JsonReader reader;
  private final ReadOptions options;
  private boolean encodedText;

  /** By stream, or by a record's members. */
  private final IdentityHashMap<Object, NearMisses> nearMisses = new IdentityHashMap<>();

  public JsonRecordDecoder(Schema schema, int maxDepth) {
    this(schema, maxDepth, ReadOptions.DEFAULT);
  }

  public JsonRecordDecoder(Schema schema, int maxDepth, ReadOptions options) {
    this(schema, maxDepth, options, false);
  }

  /** {@code lines} says that each text is a line of a file, which errors then explain. */
  JsonRecordDecoder(Schema schema, int maxDepth, ReadOptions options, boolean lines) {
    this.schema = schema;
    this.options = options;
    this.conformer = new Conformer(schema);
    this.weigher = new Weigher(maxDepth, Framing.JSON, false);
    this.text = new JsonText(maxDepth + ROW_DEPTH, lines);
    this.reader = new JsonReader(maxDepth, JsonFraction::new, (key, depth) -> encodedText);
  }

  /** Lets the long strings of a {@link #usualRecord} stay {@link EncodedText}. */
  public void keepTextEncoded() {
    encodedText = true;
  }

  /** Lets a {@link #record} hold NaN and the infinities, which standard JSON lacks. */
  public JsonRecordDecoder withNonFinite() {
    weigher = weigher.withNonFinite();
    return this;
  }

  /** The same as {@link #record} but sooner, or null if these bytes must be read as text. */
  public @Nullable List<@Nullable Object> usualRecord(
      StreamSchema stream, byte[] json, int from, int length) throws ValueException {
    // The reader gives no NaN and nothing too deep, so there is no need to weigh.
    Object row = reader.read(json, from, from + length);
    return row == null ? null : values(stream, row);
  }

  /** The flat values of a record, from an object by field name or an array of flat values. */
  public List<@Nullable Object> record(StreamSchema stream, String json) throws ValueException {
    return parsedRecord(stream, parse(json));
  }

  /** The same for what {@link #parse} gave, or a part of that. */
  public List<@Nullable Object> parsedRecord(StreamSchema stream, @Nullable Object row)
      throws ValueException {
    List<@Nullable Object> values = values(stream, row);
    weigher.weigh(stream, values);
    return values;
  }

  private List<@Nullable Object> values(StreamSchema stream, @Nullable Object row)
      throws ValueException {
    List<Column> columns = stream.columns();
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    if (row instanceof Map<?, ?> object) {
      for (Column column : columns) {
        values.add(find(stream, column, object));
      }
      if (values.contains(null)) {
        checkKeys(stream, object, values);
      }
    } else if (row instanceof List<?> array) {
      values.addAll(array);
    } else {
      throw new ValueException(
          "expected an object or an array with the fields " + stream.columnNames());
    }
    for (int i = 0; i < Math.min(values.size(), columns.size()); i++) {
      try {
        values.set(i, tidy(columns.get(i).type(), values.get(i)));
      } catch (ValueException e) {
        throw e.within(columns.get(i).name());
      }
    }
    conformer.conformTuple(stream, values);
    return values;
  }

  /** One value of a type. */
  @Nullable Object value(Type type, String json) throws ValueException {
    return parsedValue(type, parse(json));
  }

  public @Nullable Object parsedValue(Type type, @Nullable Object value) throws ValueException {
    return conformer.conform(type, tidy(type, value));
  }

  /** Any one JSON value, for its shape: its numbers have no type yet. */
  public @Nullable Object parse(String json) throws ValueException {
    return text.parse(json);
  }

  /** Refuses a key that seems to be meant for one of the fields that were left without a value. */
  private void checkKeys(StreamSchema stream, Map<?, ?> row, List<@Nullable Object> values)
      throws ValueException {
    nearMisses
        .computeIfAbsent(stream, unused -> new NearMisses(keys(stream), options))
        .check("key", row.keySet(), key -> !row.containsKey(key) && isNull(stream, key, values));
    for (Field field : stream.fields()) {
      if (field.type() instanceof Type.RecordRef record
          && row.get(field.name()) instanceof Map<?, ?> nested) {
        try {
          checkKeys(schema.members(record), nested);
        } catch (ValueException e) {
          throw e.within(field.name());
        }
      }
    }
  }

  private void checkKeys(List<Field> members, Map<?, ?> given) throws ValueException {
    nearMisses
        .computeIfAbsent(
            members, unused -> new NearMisses(members.stream().map(Field::name).toList(), options))
        .check("key", given.keySet(), key -> !given.containsKey(key));
  }

  private static List<String> keys(StreamSchema stream) {
    return stream.columns().stream().flatMap(column -> keys(stream, column).stream()).toList();
  }

  /** The keys of a row under which a column's value may be. */
  private static List<String> keys(StreamSchema stream, Column column) {
    return List.of(CsvHeader.briefName(stream, column), column.name(), column.path().get(0));
  }

  private static boolean isNull(StreamSchema stream, String key, List<@Nullable Object> values) {
    return IntStream.range(0, values.size())
        .filter(i -> keys(stream, stream.columns().get(i)).contains(key))
        .allMatch(i -> values.get(i) == null);
  }

  private static @Nullable Object find(StreamSchema stream, Column column, Map<?, ?> row)
      throws ValueException {
    List<String> path = column.path();
    Map<?, ?> holder = row;
    String key = path.get(path.size() - 1);
    if (path.size() > 1) {
      Object nested = row.get(path.get(0));
      if (row.containsKey(column.name())) {
        if (nested instanceof Map<?, ?> members && members.containsKey(key)) {
          throw new ValueException("is given twice, flat and nested").within(column.name());
        }
        key = column.name();
      } else if (nested instanceof Map<?, ?> members) {
        holder = members;
      } else if (nested != null) {
        throw new ValueException("expected an object").within(path.get(0));
      } else if (stream.fields().size() > 1) {
        // Only a stream that is one record may have its members at the top.
        holder = Map.of();
      }
    }
    Object value = holder.get(key);
    if (value == null && !holder.containsKey(key) && !(column.type() instanceof Type.OptionalOf)) {
      throw new ValueException("is missing").within(column.name());
    }
    return value;
  }

  /**
   * Drops the keys that no record names, and reads dates and numbers. The Conformer judges the
   * rest.
   */
  @SuppressWarnings("unchecked")
  private @Nullable Object tidy(Type type, @Nullable Object value) throws ValueException {
    if (type instanceof Type.OptionalOf optional) {
      return tidy(optional.element(), value);
    } else if (value instanceof JsonFraction number) {
      return type == Type.Scalar.TIMESTAMP ? tidy(type, number.text()) : number.as(type);
    } else if (value instanceof String || value instanceof Long || value instanceof EncodedText) {
      return type == Type.Scalar.TIMESTAMP
          ? Timestamps.parse(value.toString(), options.epoch())
          : value;
    } else if (value instanceof ArrayList && (type instanceof Type.ListOf || type == ANY)) {
      Type element = type instanceof Type.ListOf listOf ? listOf.element() : type;
      List<@Nullable Object> list = (List<@Nullable Object>) value;
      for (int i = 0; i < list.size(); i++) {
        try {
          list.set(i, tidy(element, list.get(i)));
        } catch (ValueException e) {
          throw e.within("[" + i + "]");
        }
      }
    } else if (value instanceof HashMap && (type instanceof Type.MapOf || type == ANY)) {
      Type element = type instanceof Type.MapOf mapOf ? mapOf.element() : type;
      for (var entry : ((Map<String, @Nullable Object>) value).entrySet()) {
        entry.setValue(tidy(element, entry.getValue()));
      }
    } else if (type instanceof Type.RecordRef record && value instanceof Map<?, ?> given) {
      Map<String, @Nullable Object> named = new HashMap<>();
      for (Field member : schema.members(record)) {
        if (given.containsKey(member.name())) {
          try {
            named.put(member.name(), tidy(member.type(), given.get(member.name())));
          } catch (ValueException e) {
            throw e.within(member.name());
          }
        }
      }
      if (named.size() < schema.members(record).size()) {
        checkKeys(schema.members(record), given);
      }
      return named;
    }
    return value;
  }
}
