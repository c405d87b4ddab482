package dev.conch.topology.internal.routing;

import dev.conch.storm.internal.task.TaskDescription;
import dev.conch.storm.internal.task.TaskDescription.Edge;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Grouping;
import dev.conch.topology.TopologySpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;

/** Works out from a topology file what Storm would say of a task, without loading Storm. */
public final class TaskDescriptions {
  private TaskDescriptions() {}

  /** The first task of the component. */
  public static TaskDescription of(TopologySpec topology, ComponentSpec component) {
    Map<Integer, String> tasks = new HashMap<>();
    Map<String, Map<String, List<String>>> streams = new HashMap<>();
    List<Edge> edges = new ArrayList<>();
    for (ComponentSpec each : topology.components()) {
      Map<String, List<String>> outputs = new HashMap<>();
      each.outputs()
          .forEach(out -> outputs.put(out.stream().wireName(), out.stream().columnNames()));
      streams.put(each.name(), outputs);
      TaskRange range = TaskRange.of(topology, each);
      for (int i = 0; i < range.count(); i++) {
        tasks.put(range.firstId() + i, each.name());
      }
      for (ComponentSpec.Input input : each.inputs()) {
        if (each.name().equals(component.name()) || input.from().equals(component.name())) {
          edges.add(edge(input, each.name()));
        }
      }
    }
    addAckers(topology, tasks);
    return new TaskDescription(TaskRange.of(topology, component).firstId(), tasks, streams, edges);
  }

  /** Storm's own tasks have the ids that are left, and the ackers come first. */
  private static void addAckers(TopologySpec topology, Map<Integer, String> tasks) {
    int left = TaskRange.number(topology.config(), Config.TOPOLOGY_ACKER_EXECUTORS, 1);
    for (int id = 1; left > 0; id++) {
      if (tasks.putIfAbsent(id, "__acker") == null) {
        left--;
      }
    }
  }

  private static Edge edge(ComponentSpec.Input input, String to) {
    Grouping grouping = input.grouping();
    String type =
        switch (grouping.mode()) {
          case GLOBAL -> "FIELDS";
          case PARTIAL_KEY -> "CUSTOM_SERIALIZED";
          default -> grouping.mode().name();
        };
    return new Edge(
        input.from(),
        input.stream().wireName(),
        to,
        type,
        type.equals("FIELDS") ? grouping.columns() : List.of());
  }
}
