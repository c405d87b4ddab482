package dev.conch.storm;

import dev.conch.process.StateStore;
import dev.conch.process.TableSource;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;

/** What a component is built from. Storm serializes it with the topology. */
final class ComponentSpec implements Serializable {
  private static final long serialVersionUID = 1;

  final List<String> command;
  final List<StreamSchema> outputs = new ArrayList<>();
  final Set<String> directOutputs = new HashSet<>();
  final Map<String, Object> config = new HashMap<>();
  final Map<String, TableSource> tables = new LinkedHashMap<>();
  Map<String, String> env = new HashMap<>();
  Schema schema = Schema.EMPTY;
  @Nullable String directory;
  boolean stateful;
  @Nullable StateStore store;
  boolean changeDirectory = true;
  Duration tick = Duration.ZERO;

  ComponentSpec(String... command) {
    if (command.length == 0) {
      throw new IllegalArgumentException("a component needs a command");
    }
    this.command = List.of(command);
  }

  void declare(OutputFieldsDeclarer declarer) {
    for (StreamSchema stream : outputs) {
      declarer.declareStream(
          stream.wireName(),
          directOutputs.contains(stream.wireName()),
          new Fields(stream.columnNames()));
    }
  }
}
