package dev.conch.conformance.report;

import java.util.List;

/**
 * The results of a run, in the order of the cases.
 *
 * @param stale what is out of date in the known-failures file, each with its place
 */
public record Report(List<Result> results, List<String> stale) {
  /** A way to print a report. */
  public enum Format {
    TEXT,
    JSON,
    JUNIT
  }

  public boolean passed() {
    return stale.isEmpty() && results.stream().noneMatch(Result::isFailure);
  }

  public long count(Result.Status status) {
    return results.stream().filter(result -> result.status() == status).count();
  }

  public String render(Format format) {
    return switch (format) {
      case TEXT -> TextReport.render(this);
      case JSON -> JsonReport.render(this);
      case JUNIT -> JunitReport.render(this);
    };
  }
}
