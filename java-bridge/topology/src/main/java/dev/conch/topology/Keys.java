package dev.conch.topology;

import java.util.List;

/** The keys that each mapping of a topology file accepts. */
public final class Keys {
  public static final List<String> TOPOLOGY =
      List.of("name", "schema", "vars", "config", "components");

  public static final List<String> COMPONENT =
      List.of(
          "command",
          "env",
          "framing",
          "class",
          "args",
          "read",
          "write",
          "inputs",
          "outputs",
          "parallelism",
          "tick",
          "tables",
          "config");

  /** A component has exactly one of these. */
  public static final List<String> KINDS = List.of("command", "class", "read", "write");

  /** Of {@code read} and {@code write}. */
  public static final List<String> FILE = List.of("path", "format");

  /** Of an entry of {@code tables}. */
  public static final List<String> TABLE = List.of("path", "format", "record", "key");

  /** Of an item of {@code inputs}. */
  public static final List<String> INPUT = List.of("from", "stream", "grouping");

  private Keys() {}
}
