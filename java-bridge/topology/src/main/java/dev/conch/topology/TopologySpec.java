package dev.conch.topology;

import dev.conch.streams.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A checked topology file.
 *
 * @param directory the file's folder, absolute; children run there
 * @param components in the order written
 */
public record TopologySpec(
    String name,
    Path directory,
    Schema schema,
    Map<String, Object> config,
    List<ComponentSpec> components) {
  public TopologySpec {
    components = List.copyOf(components);
  }
}
