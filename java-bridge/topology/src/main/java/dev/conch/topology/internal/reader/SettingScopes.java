package dev.conch.topology.internal.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.conch.streams.internal.yaml.Node;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Set;

/**
 * Finds Storm's settings that do nothing on a component. Storm's executor drops from a component's
 * settings every name that its {@code Config} class has, but for a few.
 */
public final class SettingScopes {
  /** Those that the executor keeps, and those that Nimbus or the scheduler reads. */
  private static final Set<String> ON_ANY =
      Set.of(
          "topology.debug",
          "topology.max.task.parallelism",
          "topology.transactional.id",
          "topology.kryo.decorators",
          "topology.component.cpu.pcore.percent",
          "topology.component.resources.map",
          "topology.component.resources.offheap.memory.mb",
          "topology.component.resources.onheap.memory.mb");

  private static final Set<String> ON_SPOUTS =
      Set.of(
          "topology.max.spout.pending",
          "topology.sleep.spout.wait.strategy.time.ms",
          "topology.spout.wait.strategy");

  private static final Set<String> ON_BOLTS = Set.of("topology.tick.tuple.freq.secs");

  /** Only Storm's windowed and stateful bolts read these. */
  private static final Set<String> ON_BOLT_CLASSES =
      Set.of(
          "topology.bolts.window.length.count",
          "topology.bolts.window.length.duration.ms",
          "topology.bolts.window.sliding.interval.count",
          "topology.bolts.window.sliding.interval.duration.ms",
          "topology.bolts.tuple.timestamp.max.lag.ms",
          "topology.bolts.message.id.field.name",
          "topology.bolts.late.tuple.stream",
          "topology.state.provider",
          "topology.state.provider.config");

  /** {@link ConfigReader} refuses these in words of its own. */
  private static final Set<String> REFUSED = Set.of("topology.tasks", "topology.kryo.register");

  /** The names in Storm's {@code Config}, which starts Storm's logging when it is loaded. */
  static final Set<String> STORMS = loadNames();

  private SettingScopes() {}

  /** {@code kind} is the key that says what the component is, or empty if that is not known. */
  static void checkComponent(Node.Mapping component, String kind, boolean spout) {
    if (!(component.get("config").orElse(null) instanceof Node.Mapping config)) {
      return;
    }
    for (Node.Entry entry : config.entries()) {
      String name = entry.name();
      boolean maybeSpout = spout || (ON_SPOUTS.contains(name) && component.misspells("inputs"));
      if (hasEffect(name, kind, maybeSpout)) {
        continue;
      }
      if (ON_SPOUTS.contains(name)) {
        report(entry, "a bolt", "move it to a spout, or to the top-level 'config'");
      } else if (ON_BOLTS.contains(name)) {
        report(entry, "a spout", "move it to a bolt");
      } else if (ON_BOLT_CLASSES.contains(name)) {
        report(
            entry,
            spout ? "a spout" : "a '" + kind + "'",
            "remove it: only a bolt that is a 'class' reads it");
      } else {
        report(entry, "a component", "move it to the top-level 'config'");
      }
    }
  }

  /** Whether anything reads this setting on a component of this kind. */
  public static boolean hasEffect(String name, String kind, boolean spout) {
    if (ON_SPOUTS.contains(name)) {
      return spout;
    } else if (ON_BOLTS.contains(name)) {
      return !spout;
    } else if (ON_BOLT_CLASSES.contains(name)) {
      return kind.isEmpty() || (!spout && kind.equals("class"));
    }
    return !STORMS.contains(name) || ON_ANY.contains(name) || REFUSED.contains(name);
  }

  private static void report(Node.Entry entry, String owner, String fix) {
    entry
        .key()
        .report("ineffective-setting", "'" + entry.name() + "' has no effect on " + owner, fix);
  }

  private static Set<String> loadNames() {
    try (InputStream in =
        requireNonNull(SettingScopes.class.getResourceAsStream("storm-settings.txt"))) {
      return Set.copyOf(new String(in.readAllBytes(), UTF_8).lines().toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
