package dev.conch.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** {@code --var}, as a mixin for every command that reads a topology file. */
public final class VarOption {
  @Option(
      names = "--var",
      paramLabel = "name=value",
      description = "Sets one of a topology file's vars. May be repeated.")
  private Map<String, String> values = new LinkedHashMap<>();

  /** What was given, in the order typed. */
  public Map<String, String> values() {
    return values;
  }
}
