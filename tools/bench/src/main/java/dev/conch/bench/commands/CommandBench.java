package dev.conch.bench.commands;

import dev.conch.bench.ClientLauncher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the rounds. Every command runs in each, since a machine's speed drifts between them. */
public final class CommandBench {
  /**
   * What the commands work on.
   *
   * @param scale multiplies the size of every input
   * @param brokers the Kafka to use, or null for a broker of its own
   * @param baseline the folder of another Conch to compare costs with
   */
  public record Settings(double scale, @Nullable String brokers, @Nullable Path baseline) {
    int scaled(int size) {
      return (int) Math.max(1, Math.round(size * scale));
    }

    /** The usual size of a stage's input. */
    int records() {
      return scaled(50_000);
    }
  }

  private final CommandReport report = new CommandReport();

  private CommandBench() {}

  /** Times the parts with the {@code bin/conch} in {@code root}, one command at a time. */
  public static CommandReport run(
      Path root,
      ClientLauncher clients,
      Settings settings,
      Set<Part> parts,
      int rounds,
      Consumer<String> progress)
      throws Exception {
    CommandBench bench = new CommandBench();
    try (Workspace work = new Workspace(root, clients, settings)) {
      List<Row> rows = bench.prepare(parts, work);
      for (int round = 1; round <= rounds; round++) {
        for (Row row : rows) {
          if (!bench.report.hasFailed(row)) {
            progress.accept(
                "round %d of %d: %s: %s".formatted(round, rounds, row.name(), bench.run(row)));
          }
        }
      }
    }
    return bench.report;
  }

  private String run(Row row) throws InterruptedException {
    StringJoiner figures = new StringJoiner(", ");
    try {
      for (int i = 0; i < row.trials().size(); i++) {
        double figure = row.trials().get(i).run();
        report.add(row, i, figure);
        figures.add(String.format(Locale.ROOT, "%.2f", figure));
      }
      return figures.toString();
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      report.fail(row, e);
      return "failed: " + e.getMessage();
    }
  }

  private List<Row> prepare(Set<Part> parts, Workspace work) throws Exception {
    List<Row> rows = new ArrayList<>();
    for (Part part : parts) {
      try {
        rows.addAll(part.prepare(work));
      } catch (Skipped e) {
        report.skip(part, e);
      }
    }
    return rows;
  }
}
