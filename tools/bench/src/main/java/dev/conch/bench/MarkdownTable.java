package dev.conch.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Named rows of figures, padded so that they also line up in a terminal. */
final class MarkdownTable {
  private final List<List<String>> rows = new ArrayList<>();

  MarkdownTable(String corner, List<String> headings) {
    rows.add(new ArrayList<>(headings));
    rows.get(0).add(0, corner);
  }

  void addRow(String name) {
    List<String> row = new ArrayList<>(Collections.nCopies(rows.get(0).size(), ""));
    row.set(0, name);
    rows.add(row);
  }

  void set(int row, int column, String figure) {
    rows.get(row + 1).set(column + 1, figure);
  }

  @Override
  public String toString() {
    StringBuilder pattern = new StringBuilder("| %-" + width(0) + "s |");
    StringBuilder rule = new StringBuilder("|" + "-".repeat(width(0) + 2) + "|");
    for (int width : IntStream.range(1, rows.get(0).size()).map(this::width).toArray()) {
      pattern.append(" %").append(width).append("s |");
      rule.append("-".repeat(width + 1)).append(":|");
    }
    List<String> lines = new ArrayList<>();
    rows.forEach(row -> lines.add(pattern.toString().formatted(row.toArray())));
    lines.add(1, rule.toString());
    return String.join("\n", lines) + "\n";
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }
}
