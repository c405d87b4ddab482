package dev.conch.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** The scores of a run. A contender that fails one round of a workload has no score in it. */
public final class Results {
  private static final String ROW = "| %-8s | %-21s | %10s | %7s | %7s |%n";

  private record Entry(Workload workload, Contender contender) {}

  private final Map<Entry, List<Double>> rates = new LinkedHashMap<>();
  private final Map<Entry, String> fouls = new HashMap<>();

  Results() {}

  void score(Workload workload, Contender contender, double rate) {
    rates.computeIfAbsent(new Entry(workload, contender), entry -> new ArrayList<>()).add(rate);
  }

  void disqualify(Workload workload, Contender contender, String reason) {
    Entry entry = new Entry(workload, contender);
    rates.putIfAbsent(entry, new ArrayList<>());
    fouls.putIfAbsent(entry, reason);
  }

  /** Whether every output of every trial was right. */
  public boolean allPassed() {
    return fouls.isEmpty();
  }

  /** The medians and their ratios as a Markdown table, and then each failure. */
  public String table() {
    StringBuilder table = new StringBuilder();
    StringBuilder failures = new StringBuilder();
    table.append(ROW.formatted("workload", "contender", "tuples/s", "to peer", "of Java"));
    table.append("|----------|-----------------------|-----------:|--------:|--------:|\n");
    for (Entry entry : rates.keySet()) {
      OptionalDouble rate = median(entry);
      table.append(
          ROW.formatted(
              entry.workload(),
              entry.contender(),
              rate.isPresent() ? format("%,.0f", rate.getAsDouble()) : "failed",
              ratio(entry, entry.contender().peer, "%.2fx", 1),
              ratio(entry, Contender.JAVA, "%.0f%%", 100)));
      if (fouls.containsKey(entry)) {
        failures.append(
            "%n%s, %s: %s%n".formatted(entry.workload(), entry.contender(), fouls.get(entry)));
      }
    }
    return table.append(failures).toString();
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
    List<Double> sorted = rates.getOrDefault(entry, List.of()).stream().sorted().toList();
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
