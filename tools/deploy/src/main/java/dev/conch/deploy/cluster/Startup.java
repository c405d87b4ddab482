package dev.conch.deploy.cluster;

import dev.conch.connector.internal.StoredError;
import dev.conch.flow.batched.Coordinator;
import dev.conch.topology.internal.packed.TaskPhase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.SupervisorSummary;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.utils.Utils;

/** What Nimbus has said of a new topology so far. */
final class Startup {
  /** After so many restarts a worker or child is not expected to start. */
  private static final int HOPELESS = 2;

  private static final int SHOWN_PER_COMPONENT = 2;

  /** Storm deletes a worker's errors soon after it has died, so they are kept here. */
  private final SortedMap<String, Set<String>> errors = new TreeMap<>();

  private final SortedMap<Address, Long> workerRestarts =
      new TreeMap<>(Comparator.comparing(Address::toString));
  private TopologyInfo info;
  private boolean childrenKeepDying;

  Startup(TopologyInfo first) {
    info = first;
    update(first);
  }

  void update(TopologyInfo latest) {
    info = latest;
    latest.get_errors().forEach((component, list) -> list.forEach(error -> add(component, error)));
  }

  private void add(String component, ErrorInfo error) {
    StoredError stored = StoredError.read(error.get_error());
    if (stored.isWorkerRestart()) {
      workerRestarts.merge(
          new Address(error.get_host(), error.get_port()), stored.restarts(), Math::max);
    } else {
      errors.computeIfAbsent(component, key -> new LinkedHashSet<>()).add(brief(stored.text()));
      childrenKeepDying |= stored.restarts() > HOPELESS && waiting().contains(component);
    }
  }

  /** Less the Java stack trace in which Storm wraps the error that ends a worker. */
  private static String brief(String error) {
    return error
        .replaceFirst("^(java\\.lang\\.RuntimeException: )+", "")
        .replaceFirst("(?s)\\s*\n\tat org\\.apache\\.storm\\.utils\\.Utils.*", "");
  }

  /** The executors of the user's components. */
  static Stream<ExecutorSummary> executors(TopologyInfo info) {
    return info.get_executors().stream()
        .filter(each -> !Utils.isSystemId(each.get_component_id()))
        .filter(each -> !each.get_component_id().equals(Coordinator.NAME));
  }

  private SortedSet<String> waiting() {
    return executors(info)
        .filter(executor -> !TaskPhase.RUNNING.includes(executor))
        .map(ExecutorSummary::get_component_id)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  boolean isScheduled() {
    return !info.get_executors().isEmpty();
  }

  boolean isRunning() {
    return isScheduled() && waiting().isEmpty();
  }

  boolean keepsDying() {
    return childrenKeepDying || workerRestarts.values().stream().anyMatch(n -> n >= HOPELESS);
  }

  /** Why it is not running, as far as that can be known. */
  List<String> explain(ClusterSummary cluster) {
    if (!isScheduled()) {
      return List.of(unscheduled(cluster.get_supervisors()));
    }
    List<String> lines = new ArrayList<>();
    lines.add("Not running: " + String.join(", ", waiting()) + ".");
    workerRestarts.forEach(
        (worker, count) ->
            lines.add("The worker at %s keeps dying. Restarts: %d.".formatted(worker, count)));
    lines.addAll(errors());
    List<String> silent = silentWorkers();
    if (!silent.isEmpty() && errors.isEmpty()) {
      lines.add(
          ("No task has started at %s. Workers need Java 17 or later, and on an older one they die"
                  + " without a word. The logs are in workers-artifacts/%s, in the supervisor's log"
                  + " folder.")
              .formatted(String.join(", ", silent), info.get_id()));
    }
    return lines;
  }

  List<String> errors() {
    List<String> lines = new ArrayList<>();
    errors.forEach(
        (component, texts) ->
            texts.stream()
                .limit(SHOWN_PER_COMPONENT)
                .forEach(
                    text ->
                        lines.add(
                            "Error of " + component + ":\n" + text.indent(2).stripTrailing())));
    return lines;
  }

  private List<String> silentWorkers() {
    Map<String, Boolean> heard = new TreeMap<>();
    executors(info)
        .forEach(
            each ->
                heard.merge(
                    new Address(each.get_host(), each.get_port()).toString(),
                    each.is_set_stats(),
                    Boolean::logicalOr));
    heard.values().removeIf(any -> any);
    return List.copyOf(heard.keySet());
  }

  private String unscheduled(List<SupervisorSummary> supervisors) {
    int slots = supervisors.stream().mapToInt(SupervisorSummary::get_num_workers).sum();
    int used = supervisors.stream().mapToInt(SupervisorSummary::get_num_used_workers).sum();
    String said = info.is_set_sched_status() ? info.get_sched_status().strip() : "";
    return "Nimbus has given it no worker, with %d of %d slots free.%s"
        .formatted(slots - used, slots, said.isEmpty() ? "" : " The scheduler says: " + said);
  }
}
