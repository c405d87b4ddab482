package dev.conch.component.internal.protocol;

import dev.conch.streams.ValueException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which streams are direct, and which tasks subscribe to them, as Storm's context says. */
final class Routes {
  private final Map<String, Set<Integer>> directTasks = new HashMap<>();
  private final Map<?, ?> sources;
  private final boolean known;

  Routes(Map<String, ?> context) {
    Map<?, ?> streams = map(context.get("stream->target->grouping"));
    sources = map(context.get("source->stream->grouping"));
    known = !streams.isEmpty();
    for (Map.Entry<?, ?> stream : streams.entrySet()) {
      for (Map.Entry<?, ?> task : map(context.get("task->component")).entrySet()) {
        if ("DIRECT".equals(map(map(stream.getValue()).get(task.getValue())).get("type"))) {
          directTasks
              .computeIfAbsent(stream.getKey().toString(), name -> new HashSet<>())
              .add(Integer.valueOf(task.getKey().toString()));
        }
      }
    }
  }

  /** Throws if the host would refuse an emit that goes this way. The task 0 is none. */
  void check(String wireName, int task) throws ValueException {
    if (task == 0 && directTasks.containsKey(wireName)) {
      throw new ValueException("the stream is direct, and the emit names no task");
    } else if (task != 0 && known && !directTasks.getOrDefault(wireName, Set.of()).contains(task)) {
      throw new ValueException(
          "task " + task + " does not subscribe to the stream with a direct grouping");
    }
  }

  boolean isGroupedByFields(String component, String wireName) {
    Object type = grouping(component, wireName).get("type");
    return type == null || type.equals("FIELDS");
  }

  /** The names of the fields that an input is grouped by, if any. */
  List<?> groupingFields(String component, String wireName) {
    return grouping(component, wireName).get("fields") instanceof List<?> names ? names : List.of();
  }

  private Map<?, ?> grouping(String component, String wireName) {
    return map(map(sources.get(component)).get(wireName));
  }

  private static Map<?, ?> map(@Nullable Object value) {
    return value instanceof Map<?, ?> map ? map : Map.of();
  }
}
