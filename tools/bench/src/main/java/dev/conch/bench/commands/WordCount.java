package dev.conch.bench.commands;

import dev.conch.bench.StockClients;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The word count example, and the same topology on the stock host. */
final class WordCount {
  static final String TOPOLOGY = "examples/word-count/topology.yaml";

  private static final int VOCABULARY = 10_000;
  private static final int WORDS_PER_LINE = 12;
  private static final Pattern COUNT = Pattern.compile("\\{\"word\":\"(.*)\",\"count\":(\\d+)}");

  private WordCount() {}

  static List<Row> rows(Workspace work) throws IOException, InterruptedException {
    Path text = work.file("text.txt");
    write(text, work.settings.megabytes() * 1_000_000L);
    String input = "input=" + text;
    String scripts = "scripts=" + work.root.resolve("tools/bench/commands");
    ProcessBuilder stock =
        work.run("tools/bench/commands/stock-word-count.yaml", input, "output=-", scripts);
    stock.environment().putAll(StockClients.environment(work.clients));
    return List.of(
        new Row.Race(
            "`run`, word count of " + work.settings.megabytes() + " MB",
            timing(work, work.run(TOPOLOGY, input), text),
            "pystorm and storm.js on the stock host",
            timing(work, stock, text)));
  }

  /** Times a command that must print the counts of this text. */
  static Row.Timing timing(Workspace work, ProcessBuilder command, Path text) throws IOException {
    Map<String, Long> expected;
    try (Stream<String> lines = Files.lines(text)) {
      expected =
          lines
              .flatMap(line -> Stream.of(line.toLowerCase(Locale.ROOT).split(" ")))
              .collect(Collectors.groupingBy(word -> word, Collectors.counting()));
    }
    return () -> {
      double seconds = work.time(command);
      Workspace.check(lastCounts(work.output()).equals(expected), "the counts are wrong");
      return seconds;
    };
  }

  private static Map<String, Long> lastCounts(String output) throws IOException {
    Map<String, Long> counts = new HashMap<>();
    for (String line : output.lines().toList()) {
      Matcher count = COUNT.matcher(line);
      Workspace.check(count.matches(), "this is no count: " + line);
      counts.put(count.group(1), Long.valueOf(count.group(2)));
    }
    return counts;
  }

  /** Seeded text in which the nth word comes about 1/n as often as the first. */
  static void write(Path file, long bytes) throws IOException {
    Random random = new Random(1);
    List<String> words = Stream.generate(() -> word(random)).limit(VOCABULARY).toList();
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long written = 0; written < bytes; ) {
        String line =
            Stream.generate(() -> words.get((int) Math.pow(VOCABULARY, random.nextDouble()) - 1))
                .limit(WORDS_PER_LINE)
                .collect(Collectors.joining(" ", "", "\n"));
        out.write(Character.toUpperCase(line.charAt(0)) + line.substring(1));
        written += line.length();
      }
    }
  }

  private static String word(Random random) {
    int[] letters = random.ints(random.nextInt(2, 10), 'a', 'z' + 1).toArray();
    return new String(letters, 0, letters.length);
  }
}
