package dev.conch.wire;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A batch sorted into groups that share a source, whatever the framing. */
final class InputGroups {
  /** Storm checks a tuple's width only in local mode, so it is part of what a group shares. */
  record Key(int input, int task, int width) {
    boolean is(int otherInput, int otherTask, int otherWidth) {
      return input == otherInput && task == otherTask && width == otherWidth;
    }
  }

  record Group(int index, Key key, List<List<@Nullable Object>> rows) {}

  private final Map<Key, Group> groups = new LinkedHashMap<>();
  private final int[] order;
  private boolean interleaved;

  InputGroups(List<InputTuple> tuples) {
    order = new int[tuples.size()];
    Group group = null;
    int position = 0;
    for (InputTuple tuple : tuples) {
      int input = tuple.source().index();
      int width = tuple.values().size();
      if (group == null || !group.key().is(input, tuple.task(), width)) {
        group = switchTo(new Key(input, tuple.task(), width));
      }
      group.rows().add(tuple.values());
      order[position++] = group.index();
    }
  }

  private Group switchTo(Key key) {
    Group group = groups.get(key);
    if (group == null) {
      group = new Group(groups.size(), key, new ArrayList<>());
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
