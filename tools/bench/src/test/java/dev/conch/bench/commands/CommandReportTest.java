package dev.conch.bench.commands;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandReportTest {
  private final CommandReport report = new CommandReport();
  private final Row stage = new Row.Growth("source", 1000, "rows", () -> 0, () -> 0);

  private void round(Row row, double... figures) {
    for (int trial = 0; trial < figures.length; trial++) {
      report.add(row, trial, figures[trial]);
    }
  }

  @Test
  void aPeerCountsWithItsBestSetting() {
    Row race =
        new Row.Race(
            "job",
            () -> 0,
            List.of(
                new Row.Peer("A", "slow", () -> 0),
                new Row.Peer("A", "fast", () -> 0),
                new Row.Peer("B", "plain", () -> 0)));
    round(race, 1, 9, 5, 30);
    round(race, 3, 9, 7, 34);
    assertEquals(
        List.of(
            "| job | 2.00 | A, fast | 6.00 | 3.00x |",
            "| job | 2.00 | B, plain | 32.00 | 16.00x |"),
        report.tables().lines().skip(2).toList());
  }

  @Test
  void aRateComesFromTheMediansAndLeavesOutTheStart() {
    round(stage, 9, 5);
    round(stage, 2, 1);
    round(stage, 1, 50);
    assertTrue(report.tables().endsWith("| source | 1,000 rows | 2.00 | 5.00 | 2.5x | 3,000 |\n"));
  }

  @Test
  void oneWrongRoundLeavesNoScore() {
    round(stage, 1, 2);
    report.fail(stage, new IOException("the file is wrong"));
    assertEquals("Failed: source: the file is wrong\n", report.tables());
    assertFalse(report.allPassed());
  }
}
