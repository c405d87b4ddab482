package dev.conch.component;

import dev.conch.streams.Column;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON writes bytes and instants as text, so with no type to restore them they would arrive as
 * strings.
 */
final class UntypedValues {
  private UntypedValues() {}

  static void requireJsonForm(Schema schema, StreamSchema stream, List<@Nullable Object> values)
      throws ValueException {
    for (int i = 0; i < Math.min(values.size(), stream.columns().size()); i++) {
      Column column = stream.columns().get(i);
      if (hidesBinary(schema, column.type(), values.get(i))) {
        throw new ValueException("in JSON, a byte[] or Instant needs the type bytes or timestamp")
            .within(column.name());
      }
    }
  }

  private static boolean hidesBinary(Schema schema, Type type, @Nullable Object value) {
    if (type instanceof Type.OptionalOf optional) {
      return hidesBinary(schema, optional.element(), value);
    } else if (value instanceof byte[] || value instanceof Instant) {
      return type != Type.Scalar.BYTES && type != Type.Scalar.TIMESTAMP;
    } else if (value instanceof List<?> list) {
      return anyHidesBinary(
          schema, type instanceof Type.ListOf typed ? typed.element() : type, list);
    } else if (!(value instanceof String) && value instanceof Map<?, ?> map) {
      return type instanceof Type.RecordRef record
          ? schema.members(record).stream()
              .anyMatch(member -> hidesBinary(schema, member.type(), map.get(member.name())))
          : anyHidesBinary(
              schema, type instanceof Type.MapOf typed ? typed.element() : type, map.values());
    }
    return false;
  }

  private static boolean anyHidesBinary(Schema schema, Type type, Collection<?> values) {
    return values.stream().anyMatch(value -> hidesBinary(schema, type, value));
  }
}
