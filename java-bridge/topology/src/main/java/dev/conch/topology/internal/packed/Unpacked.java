package dev.conch.topology.internal.packed;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.Fault;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologyFile;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.Wiring;
import dev.conch.topology.internal.wiring.Libraries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IComponent;
import org.apache.storm.utils.ConfigUtils;

/**
 * A jar's topology on the machine where it was extracted.
 *
 * @param environment what its children need to find the packed libraries and dependencies
 */
public record Unpacked(TopologySpec spec, Map<String, String> environment) {
  private static final Map<String, Unpacked> OPENED = new ConcurrentHashMap<>();

  /** Repairs an extracted {@code resources} folder, and loads its topology. */
  public static Unpacked open(Path resources) throws IOException {
    Path root = resources.toAbsolutePath().normalize();
    Repairs.apply(root);
    try {
      return new Unpacked(
          TopologyFile.load(root.resolve(Layout.TOPOLOGY), Map.of()),
          Libraries.packedEnvironment(root.resolve(Layout.LIBRARIES)));
    } catch (InvalidFileException e) {
      throw new IOException(String.valueOf(e.getMessage()).replace(root + "/", ""), e);
    }
  }

  /** Makes the component of a worker's task. The worker's first task does the opening. */
  static IComponent component(Map<String, Object> conf, TopologyContext context) {
    Unpacked unpacked = OPENED.computeIfAbsent(context.getCodeDir(), Unpacked::openInWorker);
    ComponentSpec component =
        unpacked.spec.components().stream()
            .filter(other -> other.name().equals(context.getThisComponentId()))
            .findAny()
            .orElseThrow();
    if (component.kind() instanceof Kind.Write write) {
      String path = unpacked.lasting(Path.of(write.path()), conf);
      component = component.withKind(new Kind.Write(path, write.format(), write.escapeFormulas()));
    }
    return new Wiring(unpacked.spec, unpacked.environment, true).makeForStorm(component);
  }

  private static Unpacked openInWorker(String codeDir) {
    try {
      // Storm gives each worker a temporary folder, and deletes it with the worker.
      Path resources =
          Repairs.applyOrCopy(Path.of(codeDir), Path.of(System.getProperty("java.io.tmpdir")));
      Unpacked unpacked = open(resources);
      Optional<String> mismatch = Target.read(resources).mismatch(unpacked.spec);
      if (mismatch.isPresent()) {
        throw new Fault(Fault.Kind.MISCONFIGURED, mismatch.get() + "; package it for the workers");
      }
      return unpacked;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot unpack the topology in " + codeDir + ": " + e, e);
    }
  }

  /** Storm deletes the project's folder with the topology, so output goes beside Storm's own. */
  private String lasting(Path file, Map<String, Object> conf) {
    if (!file.startsWith(spec.directory())) {
      return file.toString();
    }
    String topology = requireNonNull(conf.get(Config.TOPOLOGY_NAME)).toString();
    Path place = Path.of(ConfigUtils.absoluteStormLocalDir(conf), "conch-output", topology);
    for (Path step : spec.directory().relativize(file.normalize())) {
      place = place.resolve(step.toString().equals("..") ? "_" : step.toString());
    }
    try {
      Files.createDirectories(place.resolveSibling(""));
    } catch (IOException e) {
      throw new Fault(
          Fault.Kind.UNREADABLE,
          "this worker cannot make the folder of %s; give the sink an absolute path that workers may write"
              .formatted(place));
    }
    return place.toString();
  }

  /** One component, as {@link Wiring} builds it, but kept away from the store. */
  public IComponent rehearse(ComponentSpec component) {
    return new Wiring(spec.withoutStore(), environment).make(component);
  }
}
