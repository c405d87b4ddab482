package dev.conch.component.internal.state;

import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches the lists, maps and arrays that the component holds and the state has only a copy of. A
 * change to one would be lost, so it is an error. A handler's own are checked when it ends. Older
 * ones that are still reachable take turns, at a cost for each handler that does not grow.
 */
final class Copies {
  private static final int ELEMENTS_PER_HANDLER = 64;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private static final ClassValue<List<Method>> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          List<Method> accessors =
              Stream.of(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
          accessors.forEach(accessor -> accessor.setAccessible(true));
          return accessors;
        }
      };

  private record Watch(WeakReference<Object> outside, ParentLink inside, long fingerprint) {}

  private final Queue<Watch> fresh = new ArrayDeque<>();
  private final Queue<Watch> older = new ArrayDeque<>();

  /** Keeps the fresh ones from being collected before their check. */
  private final List<Object> held = new ArrayList<>();

  private final Predicate<@Nullable Object> isOwnKey;
  private long credit;

  Copies(Predicate<@Nullable Object> isOwnKey) {
    this.isOwnKey = isOwnKey;
  }

  /** Watches a value, of bounded depth, and its parts, for as long as its copy is in the state. */
  void watch(@Nullable Object outside, ParentLink inside) {
    if (outside instanceof ParentLink.Linked) {
      return;
    } else if (outside instanceof Optional<?> optional) {
      watch(optional.orElse(null), inside);
    } else if (outside instanceof Record) {
      for (Method accessor : ACCESSORS.get(outside.getClass())) {
        try {
          watch(accessor.invoke(outside), inside);
        } catch (ReflectiveOperationException e) {
          throw new StateException(inside.key, e.toString());
        }
      }
    } else if (outside instanceof List<?> list) {
      list.forEach(element -> watch(element, inside));
    } else if (outside instanceof Map<?, ?> map) {
      map.values().forEach(member -> watch(member, inside));
    }
    if (outside instanceof List || outside instanceof Map || outside instanceof byte[]) {
      fresh.add(new Watch(new WeakReference<>(outside), inside, fingerprint(outside)));
      held.add(outside);
    }
  }

  /** Throws if it finds one changed. */
  void check() {
    if (fresh.isEmpty() && older.isEmpty()) {
      return;
    }
    // Each new one pays for two turns, so that the dead ones cannot pile up.
    long earned = ELEMENTS_PER_HANDLER + 2L * fresh.size();
    credit = Math.min(credit, 0) + earned;
    for (int turns = older.size(); turns > 0 && credit > 0; turns--) {
      credit -= check(older.remove());
    }
    while (!fresh.isEmpty()) {
      check(fresh.remove());
    }
    held.clear();
  }

  void checkAll() {
    older.addAll(fresh);
    for (int turns = older.size(); turns > 0; turns--) {
      check(older.remove());
    }
  }

  /** A handler has failed, and the next is not to blame for what that one changed. */
  void forgive() {
    for (Watch watch : fresh) {
      Object outside = watch.outside().get();
      if (outside != null && watch.inside().isInState()) {
        older.add(new Watch(watch.outside(), watch.inside(), fingerprint(outside)));
      }
    }
    fresh.clear();
    held.clear();
  }

  /** Returns what the check cost. */
  private long check(Watch watch) {
    Object outside = watch.outside().get();
    if (outside == null || !watch.inside().isInState()) {
      return 1;
    } else if (!isOwnKey.test(watch.inside().key)) {
      // That key's handler may be changing it at this moment, to put it again.
      older.add(watch);
      return 1;
    }
    long now = fingerprint(outside);
    older.add(now == watch.fingerprint() ? watch : new Watch(watch.outside(), watch.inside(), now));
    if (now != watch.fingerprint()) {
      throw new StateException(
          watch.inside().key,
          "a list, map or array was changed that the state has only a copy of; change the list or map that get returns, or put the value again");
    }
    return 1L
        + (outside instanceof byte[] bytes
            ? bytes.length / Long.BYTES
            : outside instanceof List<?> list ? list.size() : ((Map<?, ?>) outside).size());
  }

  /** Of one level only: each part has a watch of its own. */
  private static long fingerprint(Object outside) {
    if (outside instanceof byte[] bytes) {
      long print = 0;
      for (byte each : bytes) {
        print = print * MIXER + each;
      }
      return print;
    }
    long print = 1;
    if (outside instanceof List<?> list) {
      for (Object element : list) {
        print = print * MIXER + hash(element);
      }
    } else {
      for (Map.Entry<?, ?> member : ((Map<?, ?>) outside).entrySet()) {
        print = (print * MIXER + hash(member.getKey())) * MIXER + hash(member.getValue());
      }
    }
    return print;
  }

  private static long hash(@Nullable Object part) {
    // A hash code does not tell null, 0L and -1L apart.
    if (part == null) {
      return MIXER;
    } else if (part instanceof Long number) {
      return number;
    }
    return part instanceof List || part instanceof Map || part instanceof Record
        ? System.identityHashCode(part)
        : part.hashCode();
  }
}
