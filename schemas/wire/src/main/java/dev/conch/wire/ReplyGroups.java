package dev.conch.wire;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A reply's emits sorted into groups, whatever the framing. */
final class ReplyGroups {
  private record Key(String stream, int width, int task, boolean needTaskIds) {}

  /** Emits that share their stream, width, task and need for task ids with the first. */
  record Group(int index, List<Emit> emits) {
    Emit first() {
      return emits.get(0);
    }

    List<@Nullable Object> column(int position) {
      List<@Nullable Object> column = new ArrayList<>(emits.size());
      for (Emit emit : emits) {
        column.add(emit.values().get(position));
      }
      return column;
    }

    boolean any(Predicate<Emit> test) {
      for (Emit emit : emits) {
        if (test.test(emit)) {
          return true;
        }
      }
      return false;
    }
  }

  private final Map<Key, Group> groups = new LinkedHashMap<>();
  private final int[] order;
  private boolean interleaved;

  ReplyGroups(List<Emit> emits) {
    order = new int[emits.size()];
    Key current = null;
    Group group = null;
    int position = 0;
    for (Emit emit : emits) {
      Key key = new Key(emit.stream(), emit.values().size(), emit.task(), emit.needTaskIds());
      if (group == null || !key.equals(current)) {
        interleaved |= groups.containsKey(key);
        group = groups.computeIfAbsent(key, k -> new Group(groups.size(), new ArrayList<>()));
        current = key;
      }
      group.emits().add(emit);
      order[position++] = group.index();
    }
  }

  Collection<Group> groups() {
    return groups.values();
  }

  /** Each tuple's group, or nothing if the groups follow one another. */
  int[] order() {
    return interleaved ? order : new int[0];
  }
}
