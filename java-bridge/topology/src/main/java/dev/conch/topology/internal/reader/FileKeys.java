package dev.conch.topology.internal.reader;

import java.util.List;
import java.util.stream.Stream;

/** The keys that each mapping of a topology file accepts. */
public final class FileKeys {
  public static final List<String> TOPOLOGY =
      List.of("name", "schema", "vars", "store", "checkpoint", "config", "components");

  public static final List<String> COMPONENT =
      List.of(
          "command",
          "env",
          "framing",
          "class",
          "args",
          "read",
          "write",
          "kafka",
          "time",
          "window",
          "inputs",
          "outputs",
          "parallelism",
          "tick",
          "batch",
          "tables",
          "state",
          "config");

  /** A component has exactly one of these, but a file may stand in for {@code kafka}. */
  public static final List<String> KINDS =
      List.of("command", "class", "read", "write", "kafka", "window");

  /** Of {@code read}. */
  public static final List<String> READ =
      List.of("path", "format", "encoding", "decimal-mark", "epoch", "escape-formulas", "ignore");

  /** Of {@code write}. */
  public static final List<String> WRITE = List.of("path", "format", "escape-formulas");

  /** Of {@code kafka}, in a component with no inputs. */
  public static final List<String> KAFKA_SOURCE =
      List.of(
          "brokers",
          "topic",
          "decode",
          "meta",
          "tombstones",
          "group",
          "start",
          "dead-letter",
          "properties",
          "epoch",
          "ignore");

  /** Of {@code kafka}, in a component with inputs. */
  public static final List<String> KAFKA_SINK =
      List.of(
          "brokers",
          "topic",
          "encode",
          "key",
          "value",
          "headers",
          "timestamp",
          "tombstones",
          "properties");

  /** Of an entry of {@code tables}. */
  public static final List<String> TABLE =
      Stream.concat(READ.stream(), Stream.of("record", "key")).toList();

  /** Of a source's {@code time}. */
  public static final List<String> TIME = List.of("field", "lag", "idle");

  /** Of {@code window}. */
  public static final List<String> WINDOW = List.of("size", "every", "gap", "compute");

  /** Of {@code batch}. */
  public static final List<String> BATCH = List.of("size", "wait");

  /** Of {@code state}, where it is a map. */
  public static final List<String> STATE = List.of("ttl");

  /** Of an item of {@code inputs}. */
  public static final List<String> INPUT = List.of("from", "stream", "grouping");

  private FileKeys() {}
}
