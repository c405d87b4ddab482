package dev.conch.topology.internal.routing;

import dev.conch.topology.ComponentSpec;
import dev.conch.topology.TopologySpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/** A component's tasks, by Storm's rules. Asking Storm itself would mean loading it. */
public record TaskRange(int firstId, int count) {
  /** Storm's own components all start with this, and no other does. */
  private static final String SYSTEM_PREFIX = "__";

  /** As {@code StormCommon.stormTaskInfo}: ids count from 1, through the components by name. */
  public static TaskRange of(TopologySpec topology, ComponentSpec component) {
    int firstId = 1;
    for (ComponentSpec other : topology.components()) {
      if (other.name().compareTo(component.name()) < 0) {
        firstId += count(topology, other);
      }
    }
    if (SYSTEM_PREFIX.compareTo(component.name()) < 0) {
      firstId += systemTasks(topology.config());
    }
    return new TaskRange(firstId, count(topology, component));
  }

  /** As {@code TupleUtils.chooseTaskIndex}. */
  public int indexOf(List<@Nullable Object> key) {
    return Math.floorMod(Arrays.deepHashCode(key.toArray()), count);
  }

  private static int count(TopologySpec topology, ComponentSpec component) {
    String limit = Config.TOPOLOGY_MAX_TASK_PARALLELISM;
    int shared = number(topology.config(), limit, Integer.MAX_VALUE);
    return Math.min(component.parallelism(), number(component.config(), limit, shared));
  }

  private static int systemTasks(Map<String, Object> config) {
    int tasks =
        number(config, Config.TOPOLOGY_ACKER_EXECUTORS, 1)
            + number(config, Config.TOPOLOGY_EVENTLOGGER_EXECUTORS, 0);
    if (config.get(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER) instanceof List<?> consumers) {
      for (Object consumer : consumers) {
        tasks += consumer instanceof Map<?, ?> entry ? number(entry, "parallelism.hint", 1) : 1;
      }
    }
    return tasks;
  }

  static int number(Map<?, ?> config, String key, int fallback) {
    return config.get(key) instanceof Number number ? number.intValue() : fallback;
  }
}
