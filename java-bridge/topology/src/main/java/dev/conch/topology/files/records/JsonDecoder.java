package dev.conch.topology.files.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.conch.streams.Column;
import dev.conch.streams.Conformer;
import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.wire.Framing;
import dev.conch.wire.JsonValues;
import dev.conch.wire.Weigher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes JSON that someone else wrote: it may have more keys than the schema, or other dates. */
public final class JsonDecoder {
  /** A row's own object, and that of a flattened record, are no part of a value's depth. */
  private static final int ROW_DEPTH = 2;

  private final Schema schema;
  private final Conformer conformer;
  private final Weigher weigher;
  private final JsonFactory factory;
  private final boolean lines;

  public JsonDecoder(Schema schema, int maxDepth) {
    this(schema, maxDepth, false);
  }

  /** {@code lines} says that each text is a line of a file, which errors then explain. */
  JsonDecoder(Schema schema, int maxDepth, boolean lines) {
    this.lines = lines;
    this.schema = schema;
    this.conformer = new Conformer(schema);
    this.weigher = new Weigher(maxDepth, Framing.JSON, false);
    this.factory = JsonValues.factory(maxDepth + ROW_DEPTH);
  }

  /** The flat values of a record, from an object by field name or an array of flat values. */
  public List<@Nullable Object> record(StreamSchema stream, String json) throws ValueException {
    Object row = parse(json);
    List<Column> columns = stream.columns();
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    if (row instanceof Map<?, ?> object) {
      for (Column column : columns) {
        values.add(find(stream, column, object));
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
    weigher.weigh(stream, values);
    return values;
  }

  /** One value of a type. */
  @Nullable Object value(Type type, String json) throws ValueException {
    return conformer.conform(type, tidy(type, parse(json)));
  }

  /** Any one JSON value, as it is written. */
  public @Nullable Object parse(String json) throws ValueException {
    try (JsonParser in = factory.createParser(json)) {
      in.nextToken();
      Object value = JsonValues.read(in);
      if (in.nextToken() != null) {
        throw new ValueException(
            "more follows the JSON value" + (lines ? "; put each on a line of its own" : ""));
      }
      return value;
    } catch (JsonProcessingException e) {
      if (e.getOriginalMessage().startsWith("Unexpected end-of-input")) {
        throw new ValueException(
            "the JSON value is cut short" + (lines ? "; each must be whole on one line" : ""));
      }
      JsonLocation place = e.getLocation();
      // Jackson goes on to name its own classes and settings, which are no help to a user.
      String cause =
          e.getOriginalMessage().replaceAll("(?s)(, from `| \\([^(]*(\\[Source|Feature ')).*", "");
      throw new ValueException(
          "bad JSON" + (place == null ? "" : " at column " + place.getColumnNr()) + ": " + cause);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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

  /** Drops the keys that no record names, and reads dates. The Conformer judges the rest. */
  @SuppressWarnings("unchecked")
  private @Nullable Object tidy(Type type, @Nullable Object value) throws ValueException {
    if (type == Type.Scalar.TIMESTAMP && value instanceof String text) {
      return Timestamps.parse(text);
    } else if (type instanceof Type.OptionalOf optional) {
      return tidy(optional.element(), value);
    } else if (type instanceof Type.ListOf listOf && value instanceof List) {
      List<@Nullable Object> list = (List<@Nullable Object>) value;
      for (int i = 0; i < list.size(); i++) {
        list.set(i, tidy(listOf.element(), list.get(i)));
      }
    } else if (type instanceof Type.MapOf mapOf && value instanceof Map) {
      for (var entry : ((Map<String, @Nullable Object>) value).entrySet()) {
        entry.setValue(tidy(mapOf.element(), entry.getValue()));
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
      return named;
    }
    return value;
  }
}
