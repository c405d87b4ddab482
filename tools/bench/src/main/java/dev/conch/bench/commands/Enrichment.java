package dev.conch.bench.commands;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The enrichment example: all of it, to set the stages beside, and its side table alone. */
final class Enrichment {
  private static final String TOPOLOGY = "examples/enrichment/topology.yaml";

  private Enrichment() {}

  static List<Row> run(Workspace work) throws Exception {
    Row.Sized stage = records -> run(work, records);
    return List.of(
        Row.growth("the whole enrichment example", work.settings.records(), "records", stage));
  }

  private static Row.Timing run(Workspace work, int records) throws IOException {
    Path input = Events.file(work, "jsonl", records);
    return () -> {
      double seconds = work.time(work.run(TOPOLOGY, "input=" + input));
      // Two tasks mix the order.
      List<String> lines = work.output().lines().toList();
      Set<String> events =
          lines.stream()
              .map(line -> line.replaceFirst(",\"country\":\\{.*", "}"))
              .collect(Collectors.toSet());
      Workspace.check(
          lines.size() == records && events.equals(Set.copyOf(Files.readAllLines(input))),
          "the events are wrong");
      return seconds;
    };
  }

  static List<Row> table(Workspace work) throws Exception {
    Row.Sized stage = rows -> table(work, rows);
    return List.of(Row.growth("side table, csv", work.settings.records(), "rows", stage));
  }

  /** {@code conch try} loads the table as a run does, and looks up its last row. */
  private static Row.Timing table(Workspace work, int rows) throws IOException {
    Path table = work.file("countries-" + rows + ".csv");
    try (Writer out = Files.newBufferedWriter(table)) {
      out.write("code,name,currency,callingCode\n");
      for (int row = 1; row <= rows; row++) {
        out.write("C" + row + ",Country " + row + ",EUR," + row % 1000 + "\n");
      }
    }
    Path input =
        Files.writeString(
            work.file("lookup-" + rows),
            "[\"e\", \"C" + rows + "\", 1, \"2025-06-01T09:00:00Z\"]\n");
    return Starts.printing(
        work,
        work.conch("try", TOPOLOGY, "enrich", "--var=countries=" + table, "--input", input),
        "\"Country " + rows + "\"");
  }
}
