package dev.conch.cli.cluster;

import dev.conch.cli.console.Console;
import dev.conch.cli.console.LoadText;
import dev.conch.deploy.cluster.CheckpointStatus;
import dev.conch.deploy.cluster.TopologyOverview;
import dev.conch.deploy.cluster.TopologyStatus;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Tables for a terminal, which obeys nothing in them. */
record TextStatus(PrintWriter out, Instant now) implements StatusReport {
  @Override
  public void list(List<TopologyOverview> topologies) {
    if (topologies.isEmpty()) {
      out.println("No topology is running.");
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("topology", "state", "uptime", "workers"));
    for (TopologyOverview each : topologies) {
      rows.add(List.of(each.name(), each.state(), span(each.uptime()), number(each.workers())));
    }
    table(rows);
  }

  @Override
  public void show(TopologyStatus topology) {
    list(List.of(topology.overview()));
    out.println();
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "component", "tasks", "in/s", "out/s", "busy", "backlog", "lag", "failed", "restarts"));
    for (TopologyStatus.Component each : topology.components()) {
      rows.add(
          List.of(
              each.name(),
              number(each.tasks()),
              number(each.inPerSecond()),
              number(each.outPerSecond()),
              LoadText.busy(each.load()),
              number(each.load().backlog()),
              number(each.load().lag()),
              number(each.failed()),
              count(each.restarts())));
    }
    table(rows);
    for (TopologyStatus.Component each : topology.components()) {
      String remark = LoadText.remark(each.load());
      if (!remark.isEmpty()) {
        out.println("\n" + Console.plain(each.name()) + " is " + remark + ".");
      }
    }
    if (topology.overview().workers() == 0) {
      out.println("\nNo worker is assigned yet. If that lasts, the cluster has no free slot.");
    } else if (topology.components().stream().allMatch(each -> each.failed() == null)) {
      out.println("\nNo worker has reported rates yet. By default each does so once a minute.");
    }
    CheckpointStatus checkpoints = topology.checkpoints();
    if (checkpoints != null) {
      out.println("\n" + Console.plain(describe(checkpoints)));
    }
    failure(
        "Worker restarts: " + count(topology.workerRestarts()) + ". The latest",
        topology.latestWorkerRestart());
    topology
        .components()
        .forEach(each -> failure("Latest error of " + each.name(), each.latestError()));
  }

  private static String describe(CheckpointStatus checkpoints) {
    if (checkpoints.problem() != null) {
      return "Last checkpoint: unknown, because from here " + checkpoints.problem();
    }
    Duration age = checkpoints.age();
    return "Last checkpoint: %s. Recoveries: %s."
        .formatted(age == null ? "none yet" : span(age) + " ago", number(checkpoints.recoveries()));
  }

  private void failure(String title, TopologyStatus.@Nullable Failure error) {
    if (error != null) {
      String age = span(Duration.between(error.time(), now));
      out.println();
      out.println(Console.plain("%s, %s ago, at %s:".formatted(title, age, error.worker())));
      out.print(Console.format("  ", error.text()));
    }
  }

  /** The first column is set to the left, and the others to the right. */
  private void table(List<List<String>> rows) {
    List<List<String>> plain =
        rows.stream().map(row -> row.stream().map(Console::plain).toList()).toList();
    StringBuilder layout = new StringBuilder();
    for (int i = 0; i < plain.get(0).size(); i++) {
      int column = i;
      int width = plain.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
      layout.append(column == 0 ? "%-" : "  %").append(width).append('s');
    }
    plain.forEach(row -> out.println(layout.toString().formatted(row.toArray())));
  }

  private static String count(TopologyStatus.Restarts restarts) {
    return number(restarts.count()) + (restarts.exact() ? "" : "+");
  }

  private static String number(@Nullable Number number) {
    if (number instanceof Double rate) {
      return String.format(Locale.ROOT, "%,.1f", rate);
    }
    return number == null ? "-" : String.format(Locale.ROOT, "%,d", number.longValue());
  }

  /** The two largest units. A worker's clock may be ahead of this machine's. */
  private static String span(Duration time) {
    if (time.toDays() > 0) {
      return time.toDays() + "d" + time.toHoursPart() + "h";
    } else if (time.toHours() > 0) {
      return time.toHours() + "h" + time.toMinutesPart() + "m";
    } else if (time.toMinutes() > 0) {
      return time.toMinutes() + "m" + time.toSecondsPart() + "s";
    }
    return Math.max(0, time.toSeconds()) + "s";
  }
}
