package dev.conch.topology.internal.packed;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.conch.connector.TableSource;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.internal.tables.SideTables;
import dev.conch.topology.internal.tables.TableHeap;
import dev.conch.wire.Table;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.SharedOnHeap;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Asks Storm for the memory that components need, in MiB. Under every scheduler a worker's heap is
 * the sum of its executors' requests and of their components' shared memory. Shared memory is used
 * here because it adds to the cluster's default for an executor, and so never lowers that.
 */
final class MemoryRequests {
  private static final String PER_TASK = Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB;
  private static final String OFF_HEAP = Config.TOPOLOGY_COMPONENT_RESOURCES_OFFHEAP_MEMORY_MB;
  private static final String PER_WORKER = Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB;

  private static final int STORMS_PER_TASK = 128;
  private static final int STORMS_PER_WORKER = 768;

  private static final int BUFFERS = 128;
  private static final int KAFKA_SOURCE = 256;
  private static final int STATEFUL = 512;

  /** A default supervisor has 1,024 beside its four workers' heaps, which hold 16 such tasks. */
  private static final int CHILD = 64;

  private MemoryRequests() {}

  /** Adds the requests to {@code topology}, and to {@code config} the room for the largest. */
  static void add(TopologySpec spec, StormTopology topology, Map<String, Object> config)
      throws IOException {
    long limit =
        ObjectReader.getDouble(config.get(PER_WORKER), (double) Integer.MAX_VALUE).longValue();
    long largest = 0;
    for (ComponentSpec component : spec.components()) {
      if (!(component.kind() instanceof Kind.JvmClass)
          && heap(spec.config()).isEmpty()
          && heap(component.config()).isEmpty()) {
        // The resource-aware scheduler puts an acker into each worker.
        long alone = request(spec, component, topology, limit - STORMS_PER_TASK);
        largest = Math.max(largest, alone + STORMS_PER_TASK);
      }
      if (component.kind() instanceof Kind.Command) {
        largest = Math.max(largest, requestForChild(spec, component.name(), topology, limit));
      }
    }
    if (largest > STORMS_PER_WORKER) {
      config.putIfAbsent(PER_WORKER, largest);
    }
  }

  /**
   * Returns the memory of a task and its child. Nimbus holds even that to a worker's heap limit.
   */
  private static long requestForChild(
      TopologySpec spec, String component, StormTopology topology, long limit) {
    Map<String, Object> own = settings(topology, component);
    long task = heap(own).or(() -> heap(spec.config())).orElse((long) STORMS_PER_TASK);
    Optional<Long> chosen = offHeap(own).or(() -> offHeap(spec.config()));
    long child = chosen.orElse(Math.max(0, Math.min(CHILD, limit - task)));
    if (chosen.isEmpty()) {
      set(topology, component, OFF_HEAP, child);
    }
    return task + child;
  }

  /** Returns the heap of a worker that has one task of the component, and nothing else. */
  private static long request(
      TopologySpec spec, ComponentSpec component, StormTopology topology, long limit)
      throws IOException {
    long shared =
        component.isStateful()
            ? STATEFUL
            : component.kind() instanceof Kind.KafkaRead ? KAFKA_SOURCE : BUFFERS;
    long handshake = 0;
    for (TableSource source : SideTables.sources(spec, component).values()) {
      Table table = source.load(spec.directory());
      shared += TableHeap.toLoad(table.bytes(), table.values(0).size()) >> 20;
      handshake += TableHeap.perTask(table.bytes()) >> 20;
    }
    String name = component.name();
    long task = Math.max(STORMS_PER_TASK, Math.min(handshake, limit));
    if (task > STORMS_PER_TASK) {
      set(topology, name, PER_TASK, task);
    }
    shared = Math.max(0, Math.min(shared, limit - task));
    String region = "conch-" + name;
    topology.put_to_shared_memory(region, new SharedOnHeap((double) shared, region));
    topology.put_to_component_to_shared_memory(name, Set.of(region));
    return task + shared;
  }

  private static Map<String, Object> settings(StormTopology topology, String component) {
    return new HashMap<>(
        Utils.parseJson(Utils.getComponentCommon(topology, component).get_json_conf()));
  }

  private static void set(StormTopology topology, String component, String key, long value) {
    Map<String, Object> settings = settings(topology, component);
    settings.put(key, value);
    // Storm's own JSON library is another from one version to the next.
    Utils.getComponentCommon(topology, component)
        .set_json_conf(new ObjectMapper().valueToTree(settings).toString());
  }

  private static Optional<Long> heap(Map<String, Object> config) {
    return chosen(config, PER_TASK, Constants.COMMON_ONHEAP_MEMORY_RESOURCE_NAME);
  }

  private static Optional<Long> offHeap(Map<String, Object> config) {
    return chosen(config, OFF_HEAP, Constants.COMMON_OFFHEAP_MEMORY_RESOURCE_NAME);
  }

  private static Optional<Long> chosen(Map<String, Object> config, String key, String resource) {
    Map<?, ?> resources =
        config.get(Config.TOPOLOGY_COMPONENT_RESOURCES_MAP) instanceof Map<?, ?> map
            ? map
            : Map.of();
    return Stream.of(resources.get(resource), resources.get(key), config.get(key))
        .filter(Number.class::isInstance)
        .map(size -> (long) Math.ceil(((Number) size).doubleValue()))
        .findFirst();
  }
}
