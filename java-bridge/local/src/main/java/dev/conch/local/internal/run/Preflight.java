package dev.conch.local.internal.run;

import dev.conch.connector.Fault;
import dev.conch.redis.RedisAddress;
import dev.conch.redis.internal.StoredState;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.file.Problem;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.TopologyFile;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.internal.tables.SideTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Finds what would spoil a run of a topology file, before anything starts. */
public final class Preflight {
  private Preflight() {}

  /** The checked topology, as the run is to have it. */
  public static TopologySpec load(
      Path file,
      Map<String, String> vars,
      UnaryOperator<TopologySpec> change,
      boolean joinGroup,
      boolean useStore)
      throws InvalidFileException, IOException {
    TopologySpec spec = change.apply(TopologyFile.load(file, vars));
    ProjectFiles.check(file, vars, spec);
    List<Problem> badTables = SideTables.check(spec);
    if (!badTables.isEmpty()) {
      throw new InvalidFileException(
          badTables, badTables.stream().anyMatch(problem -> problem.rule().equals("unreadable")));
    }
    if (!joinGroup) {
      spec = spec.outsideKafkaGroups();
    }
    if (!useStore) {
      return spec.withoutStore();
    } else if (spec.store().isEmpty()) {
      throw new Fault(
          Fault.Kind.MISCONFIGURED, "--store needs 'store: redis://HOST:PORT' in " + file);
    }
    checkStore(spec, spec.store().get());
    return spec;
  }

  /** A task would wait for a store that it cannot use, but whoever starts a run wants to know. */
  private static void checkStore(TopologySpec spec, RedisAddress store) throws IOException {
    try (StoredState any = new StoredState(store, spec.name())) {
      any.checkUsable(List.of());
      any.checkNotLive();
    }
    for (ComponentSpec component : spec.stateful()) {
      try (StoredState stored = new StoredState(store, spec.name(), component.name())) {
        stored.checkUsable(component.stateKey(spec.schema()));
      }
    }
  }
}
