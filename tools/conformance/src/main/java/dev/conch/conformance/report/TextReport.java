package dev.conch.conformance.report;

import dev.conch.conformance.suite.Mode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The report for people: each failure in full, and then the counts. */
final class TextReport {
  private TextReport() {}

  static String render(Report report) {
    StringBuilder text = new StringBuilder();
    Map<String, Integer> leftOut = new LinkedHashMap<>();
    for (Result result : report.results()) {
      if (result.status() == Result.Status.FAILED) {
        text.append(
            "FAIL %s %s\n%s\n".formatted(result.id(), result.mode(), details(result).indent(2)));
      } else if (result.status() == Result.Status.SKIPPED
          || result.status() == Result.Status.NOT_RUN) {
        leftOut.merge(
            (result.isFailure() ? "not run: " : "skipped: ") + result.message(), 1, Integer::sum);
      }
    }
    leftOut.forEach((why, count) -> text.append("%d %s\n".formatted(count, why)));
    report.stale().forEach(line -> text.append("STALE ").append(line).append('\n'));
    for (Mode mode : Mode.ALL) {
      List<Result> results =
          report.results().stream().filter(result -> result.mode().equals(mode)).toList();
      if (!results.isEmpty()) {
        text.append("%-17s %s\n".formatted(mode, counts(new Report(results, List.of()))));
      }
    }
    return text.append(
            "%-17s %s\n".formatted(report.passed() ? "PASSED" : "FAILED", counts(report)))
        .toString();
  }

  static String details(Result result) {
    return "%s\n%s: %s\n%s\n%s"
        .formatted(
            result.tested().title(),
            result.tested().level(),
            result.rule(),
            result.message(),
            String.join("\n", result.exchange()).indent(2));
  }

  private static String counts(Report report) {
    return Stream.of(Result.Status.values())
        .filter(status -> status == Result.Status.PASSED || report.count(status) > 0)
        .map(
            status ->
                report.count(status)
                    + " "
                    + switch (status) {
                      case KNOWN -> "known to fail";
                      case NOT_RUN -> "not run";
                      default -> status.toString();
                    })
        .collect(Collectors.joining(", "));
  }
}
