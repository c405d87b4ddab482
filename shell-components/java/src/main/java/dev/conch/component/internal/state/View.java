package dev.conch.component.internal.state;

import dev.conch.streams.Decimals;
import dev.conch.streams.Schema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state as a map that gives its keys and values as the classes that the component names. */
final class View<K, V> extends CopyingMap<K, V> {
  private static final Conformer CONFORMER = new Conformer(Schema.EMPTY);
  private static final Map<Class<?>, Type> NUMBERS =
      Map.of(
          Integer.class,
          Type.Scalar.INT,
          Float.class,
          Type.Scalar.FLOAT,
          Double.class,
          Type.Scalar.DOUBLE);

  private final State state;
  private final Class<K> keyClass;
  private final Class<V> valueClass;

  View(State state, Class<K> keyClass, Class<V> valueClass) {
    this.state = state;
    this.keyClass = keyClass;
    this.valueClass = valueClass;
  }

  @Override
  public int size() {
    return state.size();
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return state.has(sought(key));
  }

  @Override
  public @Nullable V get(@Nullable Object key) {
    return read(sought(key));
  }

  @Override
  public @Nullable V put(K key, @Nullable V value) {
    Object stored;
    try {
      stored = state.keys.stored(key);
    } catch (ValueException e) {
      throw new StateException("use", "'" + key + "'", e);
    }
    V old = read(stored);
    state.put(stored, value);
    return old;
  }

  @Override
  public @Nullable V remove(@Nullable Object key) {
    Object stored = sought(key);
    V old = read(stored);
    state.remove(stored);
    return old;
  }

  @Override
  @SuppressWarnings("NullAway") // The key of an optional column may be null.
  Iterator<K> keys() {
    return mapped(state.keyIterator(), key -> as(keyClass, KeyNormalizer.given(key), key));
  }

  /** A copy of some entries, whose lists and maps are still the state's own. */
  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // A list is given as a list, and a value may be null.
  Map<List<Object>, V> only(List<List<?>> keys) {
    Map<List<Object>, V> entries = new LinkedHashMap<>();
    keys.forEach(key -> entries.put((List<Object>) KeyNormalizer.given(key), read(key)));
    return Collections.unmodifiableMap(entries);
  }

  private @Nullable Object sought(@Nullable Object key) {
    try {
      return state.keys.stored(key);
    } catch (ValueException e) {
      return State.NO_KEY;
    }
  }

  private @Nullable V read(@Nullable Object key) {
    Object stored = state.get(key);
    V value = as(valueClass, state.values.lend(stored), key);
    if (value instanceof Record && stored instanceof StateMap members) {
      state.journal.copies().watch(value, members.link());
    }
    return value;
  }

  private static <T> @Nullable T as(Class<T> type, @Nullable Object value, @Nullable Object key) {
    try {
      if (value == null || type.isInstance(value)) {
        return type.cast(value);
      } else if (NUMBERS.containsKey(type)) {
        // As a Decimal, it is refused where it would be rounded.
        Object number = value instanceof BigDecimal amount ? Decimals.of(amount) : value;
        return type.cast(CONFORMER.conform(NUMBERS.get(type), number));
      } else if (type == BigDecimal.class && value instanceof Long number) {
        return type.cast(BigDecimal.valueOf(number));
      } else if (type == BigInteger.class && value instanceof Long number) {
        return type.cast(BigInteger.valueOf(number));
      } else if (type.isRecord() && value instanceof StateMap members) {
        @SuppressWarnings("unchecked") // Its keys are strings.
        Map<String, ?> named = (Map<String, ?>) (Map<?, ?>) members;
        return type.cast(StoredValues.RECORDS.get(type).read(named));
      }
      throw new ValueException("it is of another class");
    } catch (ValueException e) {
      throw new StateException(
          "read", KeyNormalizer.text(key), e.after("as " + type.getSimpleName() + ", "));
    }
  }
}
