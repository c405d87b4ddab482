package dev.conch.conformance.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.conformance.report.KnownFailures;
import dev.conch.conformance.report.Report;
import dev.conch.conformance.report.Result;
import dev.conch.conformance.suite.HostCase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class HostConformanceTest {
  private static final Path DOCS = Path.of("../../docs/reference");
  private static final Duration PATIENT = Duration.ofSeconds(60);

  /** In these the stock host does nothing for ever. All its other failures show at once. */
  private static final Set<String> STALLS =
      Set.of(
          "faults.endless-line",
          "faults.grandchild",
          "faults.no-handshake",
          "tolerates.stderr-flood");

  @Test
  void conchPassesEveryCase() throws Exception {
    List<HostCase> cases = HostCase.builtIn();

    Report report = HostConformance.run(HostUnderTest.CONCH, cases, KnownFailures.NONE, PATIENT);

    assertThat(report.count(Result.Status.PASSED))
        .as(report.render(Report.Format.TEXT))
        .isEqualTo(cases.size());
    assertThat(page()).contains("| Conch | " + cases.size() + " | 0 | 0 |");
  }

  @Test
  void theStockHostFailsWhatThePageSaysAndCannotEndTheRun() throws Exception {
    List<HostCase> cases = HostCase.builtIn();
    KnownFailures known =
        KnownFailures.read(
            Path.of("stock-host.known-failures"), cases.stream().map(HostCase::heading).toList());
    List<Result> results = new ArrayList<>();
    for (boolean stalls : List.of(false, true)) {
      List<HostCase> part =
          cases.stream().filter(each -> STALLS.contains(each.heading().id()) == stalls).toList();
      Duration patience = stalls ? Duration.ofSeconds(3) : PATIENT;
      results.addAll(
          HostConformance.run(HostUnderTest.STOCK, part, KnownFailures.NONE, patience).results());
    }

    Report report = known.judge(results);

    assertThat(report.passed()).as(report.render(Report.Format.TEXT)).isTrue();
    assertThat(page())
        .contains(
            "| Storm 2.8.3 | %d | %d | %d |"
                .formatted(
                    report.count(Result.Status.PASSED),
                    report.count(Result.Status.KNOWN),
                    report.count(Result.Status.SKIPPED)));
    String causes = Files.readString(DOCS.resolve("../../tools/conformance/README.md"));
    for (Result result : report.results()) {
      List<String> rows =
          causes.lines().filter(line -> line.contains("`" + result.id() + "`")).toList();
      assertThat(rows).as(result.id()).hasSize(result.status() == Result.Status.KNOWN ? 1 : 0);
      assertThat(result.message().contains("the worker would die"))
          .as(result.id() + ": " + result.message())
          .isEqualTo(rows.stream().anyMatch(row -> row.contains("| dies |")));
    }
  }

  @Test
  void everyRuleIsAHeading() throws Exception {
    for (HostCase each : HostCase.builtIn()) {
      String rule = each.heading().rule();
      String[] place = (rule.contains("#") ? rule : "protocol.md#" + rule).split("#", -1);
      assertThat(Files.readAllLines(DOCS.resolve(place[0])))
          .filteredOn(line -> line.startsWith("#"))
          .map(line -> line.replaceFirst("#+ ", "").replace(' ', '-').toLowerCase(Locale.ROOT))
          .as(each.heading().id())
          .contains(place[1]);
    }
  }

  private static String page() throws Exception {
    return Files.readString(DOCS.resolve("conformance.md"));
  }
}
