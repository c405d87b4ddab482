package dev.conch.component.internal.state;

import dev.conch.streams.Decimals;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.streams.records.RowMapper;
import dev.conch.wire.internal.StateText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns what a component gives into just what a new child would read, or refuses it. */
final class StoredValues {
  private static final int SCALAR_BYTES = 64;
  private static final int BYTES_PER_CHARACTER = 7;
  private static final BigInteger TOO_MANY_DIGITS = BigInteger.TEN.pow(1000);

  static final ClassValue<RowMapper<?>> RECORDS =
      new ClassValue<>() {
        @Override
        protected RowMapper<?> computeValue(Class<?> type) {
          return new RowMapper<>(type.asSubclass(Record.class));
        }
      };

  @SuppressWarnings("ArrayRecordComponent") // They are never compared.
  private record Bytes(ParentLink link, byte[] contents) implements ParentLink.Linked {}

  final Journal journal;
  private final int maxDepth;

  StoredValues(Journal journal, int maxDepth) {
    this.journal = journal;
    this.maxDepth = maxDepth;
  }

  /** The state's own copy of a value, for a place in {@code parent}, or under the key itself. */
  @Nullable Object adopt(
      @Nullable Object given, @Nullable Object key, @Nullable ParentLink parent) {
    Object value = copyOrRefuse(given, key, parent);
    ParentLink link = ParentLink.of(value);
    if (link != null) {
      // Until the journal has it.
      link.attached = false;
      journal.copies().watch(given, link);
    }
    return value;
  }

  @Nullable Object restored(@Nullable Object read, @Nullable Object key) {
    return copyOrRefuse(read, key, null);
  }

  private @Nullable Object copyOrRefuse(
      @Nullable Object given, @Nullable Object key, @Nullable ParentLink parent) {
    try {
      return copy(given, key, parent);
    } catch (ValueException e) {
      throw new StateException(key, e);
    }
  }

  /** A stored value as the component sees it. */
  @Nullable Object lend(@Nullable Object stored) {
    if (!(stored instanceof Bytes bytes)) {
      return stored;
    }
    byte[] lent = bytes.contents().clone();
    journal.copies().watch(lent, bytes.link());
    return lent;
  }

  private @Nullable Object copy(
      @Nullable Object given, @Nullable Object key, @Nullable ParentLink parent)
      throws ValueException {
    if (given instanceof Record record) {
      return copy(RECORDS.get(record.getClass()).write(record), key, parent);
    } else if (!(given instanceof List || given instanceof Map || given instanceof byte[])) {
      Object scalar = scalar(given);
      if (parent != null) {
        parent.top.weight += weigh(scalar);
      }
      return scalar;
    }
    ParentLink link = new ParentLink(key, parent);
    link.top.weight += SCALAR_BYTES;
    if (given instanceof byte[] bytes) {
      link.top.weight += 2L * bytes.length;
      return new Bytes(link, bytes.clone());
    } else if (link.depth > maxDepth) {
      throw new ValueException(
          "it holds itself, or is nested deeper than " + maxDepth + " levels (conch.max.depth)");
    } else if (given instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>(list.size());
      for (Object element : list) {
        elements.add(copy(element, key, link));
      }
      return new StateList(this, link, elements);
    }
    Map<String, @Nullable Object> members = new TreeMap<>();
    for (Map.Entry<?, ?> member : ((Map<?, ?>) given).entrySet()) {
      members.put(name(member.getKey(), link), copy(member.getValue(), key, link));
    }
    return new StateMap(this, link, members);
  }

  static String name(@Nullable Object name, ParentLink map) {
    try {
      if (!(name instanceof String text)) {
        throw new ValueException("a map's keys must be strings");
      }
      Conformer.requireWellFormed(text);
      map.top.weight += weigh(text);
      return text;
    } catch (ValueException e) {
      throw new StateException(map.key, e);
    }
  }

  static @Nullable Object scalar(@Nullable Object given) throws ValueException {
    if (given instanceof String text) {
      Conformer.requireWellFormed(text);
      return text;
    } else if (given == null
        || given instanceof Long
        || given instanceof Double
        || given instanceof Boolean
        || given instanceof Instant) {
      return given;
    } else if (given instanceof Integer number) {
      return number.longValue();
    } else if (given instanceof Float number) {
      return number.doubleValue();
    } else if (given instanceof BigDecimal amount) {
      return Decimals.of(amount).toBigDecimal();
    } else if (given instanceof BigInteger number) {
      if (number.abs().compareTo(TOO_MANY_DIGITS) >= 0) {
        throw new ValueException("an integer has more than 1000 digits");
      }
      return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
    }
    throw new ValueException(
        "a " + given.getClass().getTypeName() + " would not come back as it is");
  }

  /** At least the bytes that a key or a scalar takes in a frame. */
  static long weigh(@Nullable Object value) {
    if (value instanceof String text) {
      return SCALAR_BYTES + (long) BYTES_PER_CHARACTER * text.length();
    } else if (value instanceof BigDecimal amount) {
      return SCALAR_BYTES + (long) amount.precision() + amount.scale();
    } else if (value instanceof BigInteger
        || value instanceof ByteBuffer
        || value instanceof List) {
      return State.framedBytes(KeyNormalizer.text(value));
    }
    return SCALAR_BYTES;
  }

  /** A stored value's text, with each list's and map's contents as {@code version} gives them. */
  static String text(@Nullable Object stored, UnaryOperator<Object> version) {
    return StateText.valueText(plain(stored, version));
  }

  private static @Nullable Object plain(@Nullable Object stored, UnaryOperator<Object> version) {
    Object value =
        stored instanceof ParentLink.Linked linked ? version.apply(linked.contents()) : stored;
    if (value instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>(list.size());
      list.forEach(element -> elements.add(plain(element, version)));
      return elements;
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> members = new LinkedHashMap<>();
      map.forEach((name, member) -> members.put(name, plain(member, version)));
      return members;
    }
    return value;
  }
}
