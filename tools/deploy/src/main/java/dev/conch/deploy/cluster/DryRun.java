package dev.conch.deploy.cluster;

import java.util.HashMap;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NullStruct;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ObjectReader;

/**
 * Learns whether Nimbus would take a topology. Nimbus has no such request, and would give slots
 * even to an inactive copy. But it checks the wiring after all else except the size, so a copy with
 * one broken input is refused for that input only if the rest is in order.
 */
final class DryRun {
  private static final String ABSENT = "~conch-dry-run";

  private DryRun() {}

  static StormTopology withBrokenInput(StormTopology topology) {
    StormTopology copy = topology.deepCopy();
    var input = Map.of(new GlobalStreamId(ABSENT, "default"), Grouping.shuffle(new NullStruct()));
    copy.put_to_bolts(
        ABSENT + "-reader",
        new Bolt(
            copy.get_spouts().values().iterator().next().get_spout_object(),
            new ComponentCommon(input, new HashMap<>())));
    return copy;
  }

  /** Storm's submitter wraps a refusal in other exceptions. */
  static boolean isForBrokenInput(Exception refusal) {
    return Leader.explain(refusal).contains("non-existent component [" + ABSENT + "]");
  }

  /** The one check that comes later: {@code Nimbus.validateTopologySize}. */
  static void checkSize(
      StormTopology topology, Map<String, Object> config, Map<String, Object> nimbus)
      throws InvalidTopologyException {
    if (!String.valueOf(nimbus.get("storm.scheduler")).endsWith(".ResourceAwareScheduler")) {
      int workers = ObjectReader.getInt(config.get(Config.TOPOLOGY_WORKERS), 1);
      checkLimit(workers, "workers", nimbus, "nimbus.slots.perTopology");
    }
    int executors = 0;
    for (var spout : topology.get_spouts().values()) {
      executors += spout.get_common().get_parallelism_hint();
    }
    for (Bolt bolt : topology.get_bolts().values()) {
      executors += bolt.get_common().get_parallelism_hint();
    }
    checkLimit(executors, "executors", nimbus, "nimbus.executors.perTopology");
  }

  private static void checkLimit(int wanted, String what, Map<String, Object> nimbus, String key)
      throws InvalidTopologyException {
    if (nimbus.get(key) instanceof Number limit && wanted > limit.intValue()) {
      throw new InvalidTopologyException(
          "it asks for %d %s, and %s is %s".formatted(wanted, what, key, limit));
    }
  }
}
