package dev.conch.bench.commands;

import dev.conch.bench.Results;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The figures of all rounds, and their tables. */
public final class CommandReport {
  private static final String RACES =
      "| job | seconds | peer | its seconds | speed to peer |\n|---|--:|---|--:|--:|\n";
  private static final String COSTS =
      "| lower is better | this Conch | baseline | ratio |\n|---|--:|--:|--:|\n";
  private static final String STAGES =
      """
      | stage | usual size | seconds | at ten times | growth | each second |
      |---|--:|--:|--:|--:|--:|
      """;

  /** A job's median seconds, beside those of one peer at its best setting. */
  record Comparison(String job, double seconds, String peer, double peerSeconds) {
    double speedup() {
      return peerSeconds / seconds;
    }
  }

  /** For each row, the rounds of each of its trials. */
  private final Map<Row, List<List<Double>>> figures = new LinkedHashMap<>();

  private final Set<Row> failed = new HashSet<>();
  private final List<String> notes = new ArrayList<>();

  void add(Row row, int trial, double figure) {
    rounds(row, trial).add(figure);
  }

  /** One wrong round leaves the row with no score. */
  void fail(Row row, Exception why) {
    figures.remove(row);
    failed.add(row);
    notes.add("Failed: " + row.name() + ": " + why.getMessage());
  }

  void skip(Part part, Skipped why) {
    notes.add("Skipped: " + part + ": " + why.getMessage());
  }

  boolean hasFailed(Row row) {
    return failed.contains(row);
  }

  public boolean allPassed() {
    return failed.isEmpty();
  }

  List<Comparison> comparisons() {
    List<Comparison> all = new ArrayList<>();
    for (Row row : figures.keySet()) {
      if (row instanceof Row.Race race) {
        all.addAll(comparisons(race));
      }
    }
    return all;
  }

  private List<Comparison> comparisons(Row.Race race) {
    Map<String, Comparison> best = new LinkedHashMap<>();
    for (int trial = 1; trial <= race.peers().size(); trial++) {
      Row.Peer peer = race.peers().get(trial - 1);
      String label = peer.name() + ", " + peer.setting();
      best.merge(
          peer.name(),
          new Comparison(race.name(), median(race, 0), label, median(race, trial)),
          (one, other) -> one.peerSeconds() <= other.peerSeconds() ? one : other);
    }
    return List.copyOf(best.values());
  }

  /** The medians as Markdown, and then what has no score. */
  public String tables() {
    List<String> costs = new ArrayList<>();
    List<String> stages = new ArrayList<>();
    for (Row row : figures.keySet()) {
      if (row instanceof Row.Cost cost) {
        costs.add(line(cost));
      } else if (row instanceof Row.Growth stage) {
        stages.add(line(stage));
      }
    }
    List<String> blocks = new ArrayList<>();
    addTable(blocks, RACES, comparisons().stream().map(CommandReport::line).toList());
    addTable(blocks, COSTS, costs);
    addTable(blocks, STAGES, stages);
    notes.forEach(note -> blocks.add(note + "\n"));
    return String.join("\n", blocks);
  }

  private static void addTable(List<String> blocks, String heading, List<String> lines) {
    if (!lines.isEmpty()) {
      blocks.add(heading + String.join("", lines));
    }
  }

  private static String line(Comparison race) {
    return String.format(
        Locale.ROOT,
        "| %s | %.2f | %s | %.2f | %.2fx |\n",
        race.job(),
        race.seconds(),
        race.peer(),
        race.peerSeconds(),
        race.speedup());
  }

  private String line(Row.Cost cost) {
    double own = median(cost, 0);
    if (cost.baseline() == null) {
      return String.format(Locale.ROOT, "| %s | %.2f | | |\n", cost.name(), own);
    }
    double baseline = median(cost, 1);
    return String.format(
        Locale.ROOT, "| %s | %.2f | %.2f | %.2fx |\n", cost.name(), own, baseline, own / baseline);
  }

  /** The rate comes from the difference of the two times, which leaves out the start. */
  private String line(Row.Growth stage) {
    double usual = median(stage, 0);
    double large = median(stage, 1);
    double rate = (Row.SCALE - 1.0) * stage.size() / (large - usual);
    return String.format(
        Locale.ROOT,
        "| %s | %,d %s | %.2f | %.2f | %.1fx | %s |\n",
        stage.name(),
        stage.size(),
        stage.unit(),
        usual,
        large,
        large / usual,
        large > usual ? String.format(Locale.ROOT, "%,.0f", rate) : "");
  }

  private double median(Row row, int trial) {
    return Results.middle(rounds(row, trial).stream().mapToDouble(figure -> figure)).orElseThrow();
  }

  private List<Double> rounds(Row row, int trial) {
    return figures.computeIfAbsent(row, CommandReport::noRounds).get(trial);
  }

  private static List<List<Double>> noRounds(Row row) {
    return row.trials().stream().<List<Double>>map(trial -> new ArrayList<>()).toList();
  }
}
