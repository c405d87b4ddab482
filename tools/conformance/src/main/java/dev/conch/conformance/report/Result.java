package dev.conch.conformance.report;

import dev.conch.conformance.suite.Case;
import dev.conch.conformance.suite.Mode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * What became of one case in one mode.
 *
 * @param message why it failed or was skipped; empty for a pass
 * @param exchange the messages of a failed case, clipped
 */
public record Result(
    Case tested, Mode mode, Status status, String message, List<String> exchange, Duration took) {
  /** {@code KNOWN} is a failure that the known-failures file lists. */
  public enum Status {
    PASSED,
    FAILED,
    KNOWN,
    SKIPPED,
    NOT_RUN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public static Result passed(Case tested, Mode mode, Duration took) {
    return new Result(tested, mode, Status.PASSED, "", List.of(), took);
  }

  public static Result failed(
      Case tested, Mode mode, String why, List<String> exchange, Duration took) {
    return new Result(tested, mode, Status.FAILED, why, exchange, took);
  }

  public static Result skipped(Case tested, Mode mode, String why) {
    return new Result(tested, mode, Status.SKIPPED, why, List.of(), Duration.ZERO);
  }

  public static Result notRun(Case tested, Mode mode, String why) {
    return new Result(tested, mode, Status.NOT_RUN, why, List.of(), Duration.ZERO);
  }

  public String id() {
    return tested.id();
  }

  /** Whether this fails the run. */
  public boolean isFailure() {
    return status == Status.FAILED || status == Status.NOT_RUN;
  }

  Result asKnown() {
    return new Result(tested, mode, Status.KNOWN, message, exchange, took);
  }

  String rule() {
    return (tested.rule().contains("#") ? "docs/reference/" : "docs/reference/protocol.md#")
        + tested.rule();
  }
}
