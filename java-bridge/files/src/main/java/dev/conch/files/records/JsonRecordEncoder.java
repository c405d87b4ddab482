package dev.conch.files.records;

import dev.conch.streams.Column;
import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.streams.internal.Containers;
import dev.conch.streams.internal.EncodedText;
import dev.conch.wire.Framing;
import dev.conch.wire.Weigher;
import dev.conch.wire.internal.JsonBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Spells values as JSON does, with the members of records in the schema's order. */
public final class JsonRecordEncoder {
  private final Schema schema;
  private Weigher weigher;
  private final JsonBuffer out = new JsonBuffer();

  public JsonRecordEncoder(Schema schema, int maxDepth) {
    this.schema = schema;
    this.weigher = new Weigher(maxDepth, Framing.JSON, false);
  }

  /** Lets a record hold NaN and the infinities, which standard JSON lacks. */
  public JsonRecordEncoder withNonFinite() {
    weigher = weigher.withNonFinite();
    return this;
  }

  /** Refuses values that have no exact text. It must pass before any of them is encoded. */
  void check(StreamSchema stream, List<@Nullable Object> values) throws ValueException {
    if (values.size() != stream.columns().size()) {
      throw new ValueException(
          "got " + values.size() + " values for the fields " + stream.columnNames());
    }
    boolean usual = true;
    for (int i = 0; usual && i < values.size(); i++) {
      usual = weigher.isUsual(values.get(i));
    }
    if (usual) {
      return;
    }
    weigher.weigh(stream, values);
    for (int i = 0; i < values.size(); i++) {
      try {
        checkText(values.get(i));
      } catch (ValueException e) {
        throw e.within(stream.columns().get(i).name());
      }
    }
  }

  /** A child's values were checked as they left it, but a Java bolt's were not. */
  private static void checkText(@Nullable Object value) throws ValueException {
    if (value instanceof Number) {
      return;
    } else if (value instanceof CharSequence || value instanceof Character) {
      Conformer.requireWellFormed(value.toString());
    } else if (value instanceof Object[] array) {
      checkText(Arrays.asList(array));
    } else if (value instanceof Collection<?> elements) {
      for (Object element : elements) {
        checkText(element);
      }
    } else if (value instanceof Map<?, ?> map) {
      Set<String> keys = new HashSet<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        String key = String.valueOf(entry.getKey());
        if (!keys.add(key)) {
          throw CellParser.refusal("two keys are both written as %s", "the same text", key);
        }
        checkText(key);
        checkText(entry.getValue());
      }
    }
  }

  /** An object by field name, with flattened records rebuilt. It is good until the next call. */
  public JsonBuffer record(StreamSchema stream, List<@Nullable Object> values)
      throws ValueException {
    check(stream, values);
    int column = 0;
    out.clear();
    out.raw('{');
    for (Field field : stream.fields()) {
      out.key(field.name());
      if (field.type() instanceof Type.RecordRef record) {
        out.raw('{');
        for (Field member : schema.members(record)) {
          out.key(member.name());
          write(member.type(), values.get(column++));
        }
        out.raw('}');
      } else {
        write(field.type(), values.get(column++));
      }
    }
    return out.raw('}');
  }

  /** The value of one of a stream's columns. It is good until the next call. */
  public JsonBuffer column(StreamSchema stream, int index, Object value) throws ValueException {
    Column column = stream.columns().get(index);
    check(
        new StreamSchema(stream.name(), stream.wireName(), stream.fields(), List.of(column)),
        List.of(value));
    out.clear();
    write(column.type(), value);
    return out;
  }

  /** A value as a cell holds it: JSON, but with no quotes around a string. */
  String cell(Type type, Object value) {
    if (value instanceof CharSequence
        || value instanceof Character
        || value instanceof EncodedText
        || value instanceof Long
        || value instanceof Integer) {
      return value.toString();
    }
    out.clear();
    write(type, value);
    String json = out.toString();
    // What is left that JSON quotes, such as base64 and instants, has nothing to escape.
    return json.startsWith("\"") ? json.substring(1, json.length() - 1) : json;
  }

  private void write(Type type, @Nullable Object value) {
    if (type instanceof Type.Scalar) {
      // A Java bolt's own BigDecimal is written as any other decimal is.
      out.value(type == Type.Scalar.DECIMAL && value instanceof Number ? value.toString() : value);
    } else {
      writeParts(type, value);
    }
  }

  private void writeParts(Type type, @Nullable Object value) {
    List<?> list = Containers.list(value);
    Map<?, ?> map = Containers.map(value);
    if (type instanceof Type.OptionalOf optional) {
      write(optional.element(), value);
    } else if (type instanceof Type.ListOf listOf && list != null) {
      out.raw('[');
      for (Object element : list) {
        out.separate();
        write(listOf.element(), element);
      }
      out.raw(']');
    } else if (type instanceof Type.MapOf mapOf && map != null) {
      out.raw('{');
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.key(String.valueOf(entry.getKey()));
        write(mapOf.element(), entry.getValue());
      }
      out.raw('}');
    } else if (type instanceof Type.RecordRef record
        && map != null
        && hasExactly(map, schema.members(record))) {
      out.raw('{');
      for (Field member : schema.members(record)) {
        out.key(member.name());
        write(member.type(), map.get(member.name()));
      }
      out.raw('}');
    } else {
      out.value(value);
    }
  }

  private static boolean hasExactly(Map<?, ?> map, List<Field> members) {
    boolean exact = map.size() == members.size();
    for (int i = 0; exact && i < members.size(); i++) {
      exact = map.containsKey(members.get(i).name());
    }
    return exact;
  }
}
