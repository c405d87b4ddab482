package dev.conch.component;

import dev.conch.streams.Conformer;
import dev.conch.streams.Containers;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies emitted values, since they are written later and their owner may change them by then. */
final class Snapshots {
  private static final Conformer CONFORMER = new Conformer(Schema.EMPTY);

  private Snapshots() {}

  /** Values that a component gave as they are. A weigher has bounded their depth. */
  static List<@Nullable Object> ofValues(StreamSchema stream, List<?> values)
      throws ValueException {
    List<@Nullable Object> copies = new ArrayList<>(values.size());
    for (Object value : values) {
      try {
        copies.add(CONFORMER.conform(Type.Scalar.ANY, copy(value)));
      } catch (ValueException e) {
        int position = copies.size();
        throw e.within(
            position < stream.columns().size()
                ? stream.columns().get(position).name()
                : "[" + position + "]");
      }
    }
    return copies;
  }

  /** A record's values, whose lists and maps are new already, but whose arrays are not. */
  @SuppressWarnings("unchecked")
  static @Nullable Object detachBytes(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    List<@Nullable Object> list = Containers.list(value);
    Map<?, @Nullable Object> map = (Map<?, @Nullable Object>) Containers.map(value);
    if (list != null) {
      list.replaceAll(Snapshots::detachBytes);
    } else if (map != null) {
      map.replaceAll((key, member) -> detachBytes(member));
    }
    return value;
  }

  private static @Nullable Object copy(@Nullable Object value) throws ValueException {
    if (value == null
        || value instanceof String
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Double
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Instant
        || value instanceof BigInteger) {
      return value;
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    }
    List<?> list = Containers.list(value);
    Map<?, ?> map = Containers.map(value);
    if (list != null) {
      List<@Nullable Object> copy = new ArrayList<>(list.size());
      for (Object element : list) {
        copy.add(copy(element));
      }
      return copy;
    } else if (map != null) {
      Map<String, @Nullable Object> copy = new HashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (!(entry.getKey() instanceof String key)) {
          throw new ValueException("a map's keys must be strings");
        }
        copy.put(key, copy(entry.getValue()));
      }
      return copy;
    }
    throw new ValueException("a " + value.getClass().getTypeName() + " would not arrive as it is");
  }
}
