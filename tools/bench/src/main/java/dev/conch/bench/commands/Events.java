package dev.conch.bench.commands;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.storm.tuple.Values;

/** Records of the enrichment example's stream, each made from its number alone. */
final class Events {
  static final String STREAM = "Event";
  static final List<String> FIELDS = List.of("eventId", "countryCode", "amount", "ts");

  private static final List<String> COUNTRIES = List.of("NO", "NA", "CI", "KR", "NZ");
  private static final long FIRST_SECOND = 1_750_000_000;

  private Events() {}

  static List<Object> values(int number) {
    return new Values(
        "e" + number,
        COUNTRIES.get(number % COUNTRIES.size()),
        (number * 7919L % 1_000_000) / 100.0,
        Instant.ofEpochSecond(FIRST_SECOND + number));
  }

  /** A record as a sink of this format writes it. */
  static String text(String format, int number) {
    List<String> cells = values(number).stream().map(Object::toString).toList();
    return switch (format) {
      case "lines" -> String.join("\t", cells);
      case "csv" -> String.join(",", cells);
      default ->
          "{\"eventId\":\"%s\",\"countryCode\":\"%s\",\"amount\":%s,\"ts\":\"%s\"}"
              .formatted(cells.toArray());
    };
  }

  /** A file of the first records, which is written once. */
  static Path file(Workspace work, String format, int records) throws IOException {
    Path file = work.file("events-" + records + "." + format);
    if (!Files.exists(file)) {
      try (Writer out = Files.newBufferedWriter(file)) {
        out.write(format.equals("csv") ? String.join(",", FIELDS) + "\n" : "");
        for (int number = 0; number < records; number++) {
          out.write(text(format, number) + "\n");
        }
      }
    }
    return file;
  }

  /** {@code conch run} of {@code source.yaml} or {@code sink.yaml}, with two more variables. */
  static ProcessBuilder run(Workspace work, String stage, int records, String where, String what) {
    String topology = "tools/bench/commands/" + stage + ".yaml";
    return work.run(topology, "records=" + records, "signal=" + work.signal(), where, what);
  }

  static void giveSignal(String file) {
    try {
      Files.writeString(Path.of(file), "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
