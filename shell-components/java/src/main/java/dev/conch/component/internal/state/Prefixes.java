package dev.conch.component.internal.state;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the keys that begin with a prefix. The state makes one when it is first asked. */
final class Prefixes {
  private final Map<List<?>, Set<List<?>>> keys = new HashMap<>();

  Prefixes(Collection<@Nullable Object> existing) {
    existing.forEach(this::add);
  }

  synchronized List<List<?>> under(List<?> prefix) {
    return List.copyOf(keys.getOrDefault(prefix, Set.of()));
  }

  synchronized void add(@Nullable Object key) {
    if (key instanceof List<?> parts) {
      for (int length = 1; length < parts.size(); length++) {
        keys.computeIfAbsent(parts.subList(0, length), prefix -> new LinkedHashSet<>()).add(parts);
      }
    }
  }

  synchronized void remove(@Nullable Object key) {
    if (key instanceof List<?> parts) {
      for (int length = 1; length < parts.size(); length++) {
        keys.computeIfPresent(
            parts.subList(0, length),
            (prefix, under) -> under.remove(parts) && under.isEmpty() ? null : under);
      }
    }
  }
}
