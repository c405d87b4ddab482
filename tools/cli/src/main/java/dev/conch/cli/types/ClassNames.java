package dev.conch.cli.types;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.conch.streams.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The name of the class of each stream and record. */
final class ClassNames {
  private final Map<String, String> streams = new HashMap<>();
  private final Map<String, String> records = new HashMap<>();

  ClassNames(Schema schema, Set<String> reserved) {
    List<String> wanted = new ArrayList<>(schema.streams().keySet());
    for (String record : schema.records().keySet()) {
      String name = withArguments(record);
      wanted.add(schema.streams().containsKey(name) ? name + "Record" : name);
    }
    var assigned = Identifiers.assign(wanted, Identifiers::legal, reserved).iterator();
    schema.streams().keySet().forEach(stream -> streams.put(stream, assigned.next()));
    schema.records().keySet().forEach(record -> records.put(record, assigned.next()));
  }

  String ofStream(String name) {
    return requireNonNull(streams.get(name), name);
  }

  String ofRecord(String name) {
    return requireNonNull(records.get(name), name);
  }

  /** {@code Tree<string, long>} becomes {@code TreeStringLong}. */
  private static String withArguments(String record) {
    List<String> words = Arrays.asList(record.split("[<>, ]+"));
    return words.get(0)
        + words.stream()
            .skip(1)
            .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
            .collect(joining());
  }
}
