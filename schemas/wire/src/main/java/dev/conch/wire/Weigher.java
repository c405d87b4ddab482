package dev.conch.wire;

import dev.conch.streams.Decimal;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.streams.internal.Containers;
import dev.conch.streams.internal.DecimalConversions;
import dev.conch.streams.internal.EncodedText;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says whether a framing can carry a tuple, and at most how many bytes that takes. A tuple is
 * weighed before it joins a batch, so that one bad or huge value cannot spoil the others.
 *
 * @param scalarsOnly whether the reader knows only protoshell's variants
 * @param nonFinite whether the reader takes NaN and the infinities, which standard JSON lacks
 */
public record Weigher(int maxDepth, Framing framing, boolean scalarsOnly, boolean nonFinite) {
  /** A tuple can be the only one of its group, and of its message. */
  private static final int PER_TUPLE = 150;

  private static final int PER_VALUE = 40;
  private static final int PER_CHARACTER = 6;

  /** The classic form escapes a character of two bytes as six. */
  private static final int PER_ENCODED_BYTE = 3;

  /** For a reader that takes only what the framing's standard has. */
  public Weigher(int maxDepth, Framing framing, boolean scalarsOnly) {
    this(maxDepth, framing, scalarsOnly, framing == Framing.PROTOBUF);
  }

  /** The same for a reader that takes NaN and the infinities. */
  public Weigher withNonFinite() {
    return new Weigher(maxDepth, framing, scalarsOnly, true);
  }

  /** Weighs the flat values of one tuple. */
  public long weigh(StreamSchema stream, List<@Nullable Object> values) throws ValueException {
    long bytes = PER_TUPLE;
    for (int i = 0; i < values.size(); i++) {
      try {
        bytes += weigh(values.get(i), 0);
      } catch (ValueException e) {
        throw e.within(
            i < stream.columns().size() ? stream.columns().get(i).name() : "[" + i + "]");
      }
    }
    return bytes;
  }

  /** Refuses a value that a {@link Conformer} has passed, if this framing cannot carry it. */
  public void check(@Nullable Object conformed) throws ValueException {
    if (!(conformed instanceof String)) {
      weigh(conformed, 0);
    }
  }

  /**
   * Whether the value is sure to pass, as it is, both this weigher and a {@link Conformer} for the
   * type {@code any}. Most do, and one walk through their parts then stands for several.
   */
  public boolean isUsual(@Nullable Object value) {
    return isUsual(value, scalarsOnly ? 0 : maxDepth);
  }

  private static boolean isUsual(@Nullable Object value, int levels) {
    if (value instanceof String text) {
      return Conformer.isWellFormed(text);
    } else if (value instanceof Double number) {
      return Double.isFinite(number);
    }
    return value == null
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Boolean
        || value instanceof Instant
        || value instanceof EncodedText
        || (levels > 0 && hasUsualParts(value, levels - 1));
  }

  private static boolean hasUsualParts(Object value, int levels) {
    if (value instanceof ArrayList<?> list) {
      for (int i = 0; i < list.size(); i++) {
        if (!isUsual(list.get(i), levels)) {
          return false;
        }
      }
      return true;
    } else if (value.getClass() == HashMap.class) {
      for (Map.Entry<?, ?> entry : ((HashMap<?, ?>) value).entrySet()) {
        if (!(entry.getKey() instanceof String key
            && Conformer.isWellFormed(key)
            && isUsual(entry.getValue(), levels))) {
          return false;
        }
      }
      return true;
    }
    return false;
  }

  private long weigh(@Nullable Object value, int depth) throws ValueException {
    if (value instanceof String text) {
      if (framing == Framing.PROTOBUF) {
        // JSON escapes a lone surrogate, and protobuf would replace it.
        Conformer.requireWellFormed(text);
      }
      return PER_VALUE + (long) PER_CHARACTER * text.length();
    } else if (value == null
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Boolean
        || value instanceof Instant
        || value instanceof InputValue) {
      return PER_VALUE;
    } else if (value instanceof Double || value instanceof Float) {
      if (!nonFinite && !Double.isFinite(((Number) value).doubleValue())) {
        throw new ValueException(
            "NaN and infinities have no JSON form", value + " has no JSON form");
      }
      return PER_VALUE;
    } else if (value instanceof EncodedText text) {
      return PER_VALUE + (long) PER_ENCODED_BYTE * text.json().length;
    } else if (value instanceof byte[] bytes) {
      return PER_VALUE + 2L * bytes.length;
    } else if (scalarsOnly && value instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
      throw new ValueException("a protoshell child cannot read an integer beyond 64 bits");
    } else if (value instanceof BigDecimal number && !(value instanceof Decimal)) {
      // It is written as a number, which its reader takes for a double unless it is a JSON integer.
      if (framing == Framing.PROTOBUF || number.scale() != 0) {
        DecimalConversions.toDouble(number);
      }
      return weigh(number.toString(), depth);
    } else if (Containers.collection(value) != null
        || Containers.map(value) != null
        || value.getClass().isArray()) {
      return PER_VALUE + weighParts(value, depth + 1);
    } else if (value instanceof Number
        || value instanceof CharSequence
        || value instanceof Character
        || value instanceof Enum
        || value instanceof UUID
        || value instanceof TemporalAccessor
        || value instanceof Date) {
      return weigh(value.toString(), depth);
    }
    throw new ValueException(
        "a " + value.getClass().getName() + " cannot be sent to another language");
  }

  private long weighParts(Object container, int depth) throws ValueException {
    if (scalarsOnly) {
      throw new ValueException("a protoshell child cannot read a list or map");
    } else if (depth > maxDepth) {
      throw new ValueException("is nested deeper than " + maxDepth + " levels (conch.max.depth)");
    }
    long bytes = 0;
    Collection<?> elements = Containers.collection(container);
    Map<?, ?> map = Containers.map(container);
    if (elements != null) {
      for (Object element : elements) {
        bytes += weigh(element, depth);
      }
    } else if (map != null) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        bytes += weigh(String.valueOf(entry.getKey()), depth) + weigh(entry.getValue(), depth);
      }
    } else {
      for (int i = 0; i < Array.getLength(container); i++) {
        bytes += weigh(Array.get(container, i), depth);
      }
    }
    return bytes;
  }
}
