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

    private boolean takes(Emit emit) {
      Emit first = first();
      return first.stream().equals(emit.stream())
          && first.values().size() == emit.values().size()
          && first.task() == emit.task()
          && first.needTaskIds() == emit.needTaskIds();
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
    Group group = null;
    int position = 0;
    for (Emit emit : emits) {
      if (group == null || !group.takes(emit)) {
        group =
            switchTo(new Key(emit.stream(), emit.values().size(), emit.task(), emit.needTaskIds()));
      }
      group.emits().add(emit);
      order[position++] = group.index();
    }
  }

  private Group switchTo(Key key) {
    Group group = groups.get(key);
    if (group == null) {
      group = new Group(groups.size(), new ArrayList<>());
      groups.put(key, group);
    } else {
      interleaved = true;
    }
    return group;
  }

  Collection<Group> groups() {
    return groups.values();
  }

  /** Each tuple's group, or nothing if the groups follow one another. */
  int[] order() {
    return interleaved ? order : new int[0];
  }
}
