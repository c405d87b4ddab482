package dev.conch.cli.validate;

import dev.conch.streams.file.Problem;
import java.io.PrintWriter;

/** The report for people. */
final class TextReport extends Report {
  private final PrintWriter out;

  TextReport(PrintWriter out) {
    this.out = out;
  }

  @Override
  void print(Problem problem, String field) {
    out.println(problem.render());
  }

  @Override
  void printEnd(long problems, String checked) {
    out.println((problems == 0 ? "no problems" : count(problems, "problem")) + " in " + checked);
    out.flush();
  }
}
