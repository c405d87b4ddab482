package dev.conch.flow.batched.window;

import dev.conch.flow.batched.channel.Stamps;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The first value, the last, or all of them. They are in the order of their times, and then of
 * their places in the source, so that every run gives the same.
 */
record Sequence(WindowSpec.Compute compute) implements Aggregate {
  private static final Comparator<Item> ORDER =
      (one, other) -> Arrays.compare(one.stamp, other.stamp);

  /** A time and one origin. */
  private static final int STAMP_LENGTH = 4;

  @SuppressWarnings("ArrayRecordComponent") // It is compared only by ORDER.
  private record Item(long[] stamp, @Nullable Object value) {}

  /** Two partials, one after the other. */
  private record Both(Object earlier, Object later) {}

  boolean collects() {
    return compute.function() != WindowSpec.Function.FIRST
        && compute.function() != WindowSpec.Function.LAST;
  }

  @Override
  public Object of(List<@Nullable Object> values, int[] columns, long[] stamp) {
    long[] place = stamp.length > STAMP_LENGTH ? Arrays.copyOf(stamp, STAMP_LENGTH) : stamp;
    if (compute.function() != WindowSpec.Function.COLLECT_RECORDS) {
      return new Item(place, values.get(columns[0]));
    }
    Map<String, @Nullable Object> record = new HashMap<>();
    for (int i = 0; i < columns.length; i++) {
      record.put(compute.columns().get(i), values.get(columns[i]));
    }
    return new Item(place, record);
  }

  @Override
  public Object merge(Object earlier, Object later) {
    if (collects()) {
      return new Both(earlier, later);
    }
    boolean inOrder = ORDER.compare((Item) earlier, (Item) later) <= 0;
    return inOrder == (compute.function() == WindowSpec.Function.FIRST) ? earlier : later;
  }

  private static List<Item> items(Object partial) {
    List<Item> items = new ArrayList<>();
    Deque<Object> rest = new ArrayDeque<>(List.of(partial));
    while (!rest.isEmpty()) {
      Object next = rest.pop();
      if (next instanceof Both both) {
        rest.push(both.later);
        rest.push(both.earlier);
      } else {
        items.add((Item) next);
      }
    }
    return items;
  }

  @Override
  public @Nullable Object result(Object partial) {
    return collects()
        ? items(partial).stream()
            .sorted(ORDER)
            .map(Item::value)
            .collect(Collectors.toCollection(ArrayList::new))
        : ((Item) partial).value;
  }

  @Override
  public Object store(Object partial) {
    return items(partial).stream()
        .map(item -> Arrays.asList(Stamps.store(item.stamp), item.value))
        .toList();
  }

  @Override
  public Object restore(Object stored) {
    return ((List<?>) stored)
        .stream()
            .map(each -> (List<?>) each)
            .<Object>map(item -> new Item(Stamps.restore((List<?>) item.get(0)), item.get(1)))
            .reduce(Both::new)
            .orElseThrow();
  }
}
