package dev.conch.topology;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;

/** Supplies Conch's Python and Node libraries to children, with no pip or npm step. */
public final class Libraries {
  private Libraries() {}

  /**
   * The variables with which a child finds the libraries. What this process has in them is kept.
   *
   * @param root the folder that holds {@code shell-components}
   */
  public static Map<String, String> environment(Path root) {
    Path python = root.resolve("shell-components/python/src").toAbsolutePath();
    Path supply = root.resolve("shell-components/node/supply").toAbsolutePath();
    String register = supply.resolve("register.mjs").toUri().toASCIIString();
    return Map.ofEntries(
        append("PYTHONPATH", File.pathSeparator, python.toString()),
        append("NODE_PATH", File.pathSeparator, supply.resolve("modules").toString()),
        append("NODE_OPTIONS", " ", "--import=" + register));
  }

  private static Map.Entry<String, String> append(String name, String separator, String value) {
    String inherited = System.getenv().getOrDefault(name, "");
    return Map.entry(name, inherited.isEmpty() ? value : inherited + separator + value);
  }
}
