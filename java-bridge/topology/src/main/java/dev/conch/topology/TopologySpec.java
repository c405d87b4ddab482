package dev.conch.topology;

import dev.conch.redis.RedisAddress;
import dev.conch.streams.Schema;
import dev.conch.streams.internal.Setting;
import dev.conch.wire.Framing;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A checked topology file.
 *
 * @param directory the file's folder, absolute; children run there
 * @param components in the order written
 * @param store where state and checkpoints are kept, if they are to outlive the run
 * @param checkpoint the time from one checkpoint to the next
 */
public record TopologySpec(
    String name,
    Path directory,
    Schema schema,
    Map<String, Object> config,
    List<ComponentSpec> components,
    Optional<RedisAddress> store,
    Duration checkpoint) {
  public static final Duration USUAL_CHECKPOINT = Duration.ofSeconds(1);

  /** A topology with no store. */
  public TopologySpec(
      String name,
      Path directory,
      Schema schema,
      Map<String, Object> config,
      List<ComponentSpec> components) {
    this(name, directory, schema, config, components, Optional.empty(), USUAL_CHECKPOINT);
  }

  public TopologySpec {
    components = List.copyOf(components);
  }

  /** This topology, with another framing for the components that name none of their own. */
  public TopologySpec withFraming(Framing framing) {
    return withSetting(Setting.FRAMING.name(), framing.toString());
  }

  /** This topology, with one more entry in its {@code config}. */
  public TopologySpec withSetting(String key, Object value) {
    Map<String, Object> settings = new LinkedHashMap<>(config);
    settings.put(key, value);
    return new TopologySpec(
        name,
        directory,
        schema,
        Collections.unmodifiableMap(settings),
        components,
        store,
        checkpoint);
  }

  /** This topology, with Kafka sources that join no group, commit nothing and set nothing aside. */
  public TopologySpec outsideKafkaGroups() {
    List<ComponentSpec> changed = new ArrayList<>();
    for (ComponentSpec component : components) {
      changed.add(
          component.kind() instanceof Kind.KafkaRead read
              ? component.withKind(read.outsideGroup())
              : component);
    }
    return withComponents(changed);
  }

  public TopologySpec withComponents(List<ComponentSpec> others) {
    return new TopologySpec(name, directory, schema, config, others, store, checkpoint);
  }

  /** This topology, with state that lives in the host and ends with the run. */
  public TopologySpec withoutStore() {
    return new TopologySpec(name, directory, schema, config, components);
  }

  /** The components that have state or open windows. */
  public List<ComponentSpec> stateful() {
    return components.stream().filter(ComponentSpec::isStateful).toList();
  }

  /** The component's name, and those of all whose tuples can lead to its own. */
  public Set<String> lineage(String component) {
    Set<String> found = new HashSet<>(Set.of(component));
    for (int known = 0; known < found.size(); ) {
      known = found.size();
      components.stream()
          .filter(other -> found.contains(other.name()))
          .forEach(other -> found.addAll(other.upstream()));
    }
    return found;
  }

  /** The sources with a {@code time} in the component's {@link #lineage}. */
  public Set<String> timedSources(String component) {
    Set<String> timed = new HashSet<>();
    components.stream().filter(each -> each.time() != null).forEach(each -> timed.add(each.name()));
    if (!timed.isEmpty()) {
      timed.retainAll(lineage(component));
    }
    return timed;
  }

  /** Storm's {@code topology.environment}, which only a supervisor would pass on by itself. */
  public Map<String, String> environment() {
    Map<String, String> environment = new LinkedHashMap<>();
    if (config.get("topology.environment") instanceof Map<?, ?> variables) {
      variables.forEach((name, value) -> environment.put(name.toString(), String.valueOf(value)));
    }
    return environment;
  }

  /** How a component's child talks. */
  public Framing framing(ComponentSpec component) {
    Object usual = config.getOrDefault(Setting.FRAMING.name(), Framing.JSON);
    Object chosen = component.config().getOrDefault(Setting.FRAMING.name(), usual);
    return Framing.named(chosen.toString());
  }
}
