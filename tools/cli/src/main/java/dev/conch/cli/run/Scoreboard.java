package dev.conch.cli.run;

import dev.conch.cli.console.LoadText;
import dev.conch.connector.Load;
import dev.conch.local.ComponentCounts;
import dev.conch.local.RunProgress;
import dev.conch.local.internal.run.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The table of components: live on a terminal, and once more in the summary. */
final class Scoreboard {
  private static final int BAR_WIDTH = 20;
  private static final long RATE_MILLIS = 1_000;

  /** The tuples per second up to the moment at which a component had handled so many. */
  private record Rate(long at, long tuples, long perSecond) {}

  private final Map<String, Rate> rates = new HashMap<>();

  static List<String> totals(List<ComponentCounts> components) {
    int width = components.stream().mapToInt(each -> each.name().length()).max().orElse(0);
    String layout = "%-" + Math.max(width, "component".length()) + "s %12s %12s %8s";
    List<String> lines = new ArrayList<>();
    lines.add(String.format(layout, "component", "in", "out", "failed"));
    for (ComponentCounts counts : components) {
      lines.add(
          String.format(
              layout,
              counts.name(),
              counts.isSource() ? "-" : Words.number(counts.received()),
              counts.hasOutputs() || counts.emitted() > 0 ? Words.number(counts.emitted()) : "-",
              Words.number(counts.failed())));
    }
    return lines;
  }

  /** The totals with rates and notes, under a heading that says what the run is doing. */
  List<String> live(RunProgress progress) {
    long now = progress.elapsed().toMillis();
    String activity =
        switch (progress.phase()) {
          case STARTING -> "starting Storm";
          case RUNNING -> "running";
          case STOPPING -> "stopping";
        };
    List<String> totals = totals(progress.components());
    List<String> lines = new ArrayList<>();
    lines.add("-- " + activity + ", " + Words.seconds(now) + " --");
    lines.add(String.format("%s %10s", totals.get(0), "tuples/s"));
    for (int i = 0; i < progress.components().size(); i++) {
      ComponentCounts counts = progress.components().get(i);
      String rate = Words.number(rate(counts, now));
      lines.add(String.format("%s %10s  %s", totals.get(i + 1), rate, note(counts)));
    }
    return lines;
  }

  private long rate(ComponentCounts counts, long now) {
    long tuples = counts.isSource() ? counts.emitted() : counts.acked();
    Rate rate = rates.computeIfAbsent(counts.name(), name -> new Rate(now, tuples, 0));
    if (now - rate.at() >= RATE_MILLIS) {
      rate = new Rate(now, tuples, (tuples - rate.tuples()) * 1000 / (now - rate.at()));
      rates.put(counts.name(), rate);
    }
    return rate.perSecond();
  }

  private static String note(ComponentCounts counts) {
    return counts.waitingFor().values().stream()
        .findFirst()
        .map(what -> "waiting for " + what)
        .orElseGet(() -> describe(counts.load(), counts.percentRead()));
  }

  private static String describe(Load load, int percentRead) {
    if (load.outage() != null) {
      return LoadText.remark(load);
    } else if (percentRead >= 0) {
      return bar(percentRead);
    } else if (load.backlog() != null) {
      return "%4s busy, backlog %s".formatted(LoadText.busy(load), Words.number(load.backlog()));
    }
    return load.lag() == null ? "" : "lag " + Words.number(load.lag());
  }

  private static String bar(int percent) {
    int filled = percent * BAR_WIDTH / 100;
    return "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] " + percent + "%";
  }
}
