package dev.conch.topology.internal.packed;

import dev.conch.flow.batched.BatchedBolt;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Delivery;
import dev.conch.topology.Kind;
import dev.conch.topology.Wiring;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipFile;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;

/**
 * What Nimbus must be given along with a jar. It holds no path of this machine.
 *
 * @param config the topology's settings, over Conch's defaults
 */
public record PackedTopology(
    String name, Map<String, Object> config, StormTopology topology, Delivery delivery) {
  /** The setting that tells {@code conch status} where a topology's checkpoints are. */
  public static final String CHECKPOINT_STORE = "topology.conch.store";

  /** Whether {@code conch package} made this file. */
  public static boolean isPacked(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return zip.getEntry(Layout.RESOURCES + Layout.TOPOLOGY) != null;
    } catch (IOException e) {
      return false;
    }
  }

  /** Reads a jar that {@code conch package} made. */
  public static PackedTopology open(Path jar) throws IOException {
    if (!isPacked(jar)) {
      throw new IOException(
          jar + (Files.exists(jar) ? " was not made by 'conch package'" : ": no such file"));
    }
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (Extraction extraction = Extraction.of(jar);
        URLClassLoader classes = new URLClassLoader(new URL[] {jar.toUri().toURL()}, usual)) {
      // The classes of `class` components may be nowhere but in the jar.
      thread.setContextClassLoader(classes);
      Unpacked unpacked = Unpacked.open(extraction.resources());
      Wiring wiring = new Wiring(unpacked.spec(), Map.of());
      Map<String, Object> config = wiring.config();
      StormTopology topology = wiring.build(new StandIns());
      MemoryRequests.add(unpacked.spec(), topology, config);
      Delivery delivery = Delivery.of(unpacked.spec());
      if (delivery.checkpoint() != null) {
        config.put(CHECKPOINT_STORE, unpacked.spec().store().orElseThrow().url());
      }
      return new PackedTopology(unpacked.spec().name(), config, topology, delivery);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  /** Leaves it to the worker to make the components that need paths on its machine. */
  private static final class StandIns implements Wiring.Decorator {
    @Override
    public IRichSpout spout(ComponentSpec component, IRichSpout spout) {
      return new PackedSpout(spout, hasPaths(component.kind()));
    }

    @Override
    public IRichBolt bolt(ComponentSpec component, IRichBolt bolt) {
      return new PackedBolt(bolt, bolt instanceof BatchedBolt || hasPaths(component.kind()));
    }

    private static boolean hasPaths(Kind kind) {
      return kind instanceof Kind.Command
          || kind instanceof Kind.Read
          || kind instanceof Kind.Write;
    }
  }
}
