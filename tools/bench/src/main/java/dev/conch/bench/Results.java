package dev.conch.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The scores of a run. A contender that fails one round of a workload has no score in it. */
public final class Results {
  private static final String ROW = "| %-8s | %-21s | %10s | %7s | %7s |%n";

  private static final String RECOVERY_ROW = "| %-8s | %-21s | %10s |%n";

  private record Entry(Workload workload, Contender contender) {}

  private final Map<Entry, List<Double>> scores = new LinkedHashMap<>();
  private final Map<Entry, String> fouls = new HashMap<>();

  private final Set<String> skips = new LinkedHashSet<>();

  Results() {}

  void score(Workload workload, Contender contender, double score) {
    scores.computeIfAbsent(new Entry(workload, contender), entry -> new ArrayList<>()).add(score);
  }

  void disqualify(Workload workload, Contender contender, String reason) {
    Entry entry = new Entry(workload, contender);
    scores.putIfAbsent(entry, new ArrayList<>());
    fouls.putIfAbsent(entry, reason);
  }

  void skip(Workload workload, Contender contender, String note) {
    skips.add("%s, %s: %s%n".formatted(workload, contender, note));
  }

  /** Whether every output of every trial was right. */
  public boolean allPassed() {
    return fouls.isEmpty();
  }

  /** The medians and their ratios as Markdown tables, and then each failure and skip. */
  public String table() {
    List<String> parts = new ArrayList<>(List.of(rates(), recoveries()));
    for (Entry entry : scores.keySet()) {
      if (fouls.containsKey(entry)) {
        parts.add("%s, %s: %s%n".formatted(entry.workload(), entry.contender(), fouls.get(entry)));
      }
    }
    parts.add(String.join("", skips));
    parts.removeIf(String::isEmpty);
    return String.join("\n", parts);
  }

  private String rates() {
    return table(
        ROW.formatted("workload", "contender", "tuples/s", "to peer", "of Java")
            + "|----------|-----------------------|-----------:|--------:|--------:|\n",
        entry -> !entry.workload().isRecovery(),
        entry ->
            ROW.formatted(
                entry.workload(),
                entry.contender(),
                score(entry, "%,.0f"),
                ratio(entry, entry.contender().peer, "%.2fx", 1),
                ratio(entry, Contender.JAVA, "%.0f%%", 100)));
  }

  private String recoveries() {
    return table(
        RECOVERY_ROW.formatted("workload", "contender", "seconds")
            + "|----------|-----------------------|-----------:|\n",
        entry -> entry.workload().isRecovery(),
        entry -> RECOVERY_ROW.formatted(entry.workload(), entry.contender(), score(entry, "%.1f")));
  }

  private String table(String head, Predicate<Entry> belongs, Function<Entry, String> row) {
    String rows = scores.keySet().stream().filter(belongs).map(row).collect(Collectors.joining());
    return rows.isEmpty() ? "" : head + rows;
  }

  private String score(Entry entry, String pattern) {
    OptionalDouble score = median(entry);
    return score.isPresent() ? format(pattern, score.getAsDouble()) : "failed";
  }

  private String ratio(Entry entry, @Nullable Contender other, String pattern, int scale) {
    if (other == null) {
      return "";
    }
    OptionalDouble rate = median(entry);
    OptionalDouble base = median(new Entry(entry.workload(), other));
    return rate.isPresent() && base.isPresent()
        ? format(pattern, scale * rate.getAsDouble() / base.getAsDouble())
        : "";
  }

  private OptionalDouble median(Entry entry) {
    List<Double> sorted = scores.getOrDefault(entry, List.of()).stream().sorted().toList();
    if (sorted.isEmpty() || fouls.containsKey(entry)) {
      return OptionalDouble.empty();
    }
    return OptionalDouble.of(
        (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2);
  }

  private static String format(String pattern, double number) {
    return String.format(Locale.ROOT, pattern, number);
  }
}
