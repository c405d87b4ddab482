package dev.conch.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.conch.conformance.play.Trial;
import dev.conch.conformance.report.KnownFailures;
import dev.conch.conformance.report.Report;
import dev.conch.conformance.report.Result.Status;
import dev.conch.conformance.suite.Case;
import dev.conch.conformance.suite.CaseFiles;
import dev.conch.conformance.suite.Mode;
import dev.conch.process.Launch;
import dev.conch.wire.Framing;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the suite on each client in docs/reference/conformance.md, and holds that page's table to
 * the results.
 */
@Tag("slow")
class ClientConformanceTest {
  private static final Path ROOT = Path.of(System.getProperty("conch.root"));
  private static final Path FIXTURES = ROOT.resolve("tools/conformance/fixtures");
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  @TempDir static Path stormClients;
  private static List<Case> cases;

  @BeforeAll
  static void unpack() throws Exception {
    cases = CaseFiles.builtIn();
    for (String name : List.of("storm.py", "storm.js", "storm.rb")) {
      try (InputStream client =
          ClientConformanceTest.class.getResourceAsStream("/resources/" + name)) {
        Files.copy(client, stormClients.resolve(name));
      }
    }
  }

  @Test
  void pythonPassesEverything() throws Exception {
    passesEverything("Conch for Python", script("python3", "python/conch_fixture.py"));
  }

  @Test
  void nodePassesEverything() throws Exception {
    passesEverything("Conch for Node", script("node", "node/conch-fixture.js"));
  }

  @Test
  void javaPassesEverything() throws Exception {
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "Fixture");
    passesEverything(
        "Conch for Java", new Launch(command, null, Map.of("CLASSPATH", classPathWithoutStorm())));
  }

  @Test
  void stormPyFailsOnlyWhatIsKnown() throws Exception {
    failsOnlyWhatIsKnown("storm.py", script("python3", "python/storm_py_fixture.py"));
  }

  @Test
  void stormJsFailsOnlyWhatIsKnown() throws Exception {
    failsOnlyWhatIsKnown("storm.js", script("node", "node/storm-js-fixture.js"));
  }

  @Test
  void stormRbFailsOnlyWhatIsKnown() throws Exception {
    assumeTrue(
        "1".equals(System.getenv("CONCH_SKIP_NOTHING"))
            || entries(System.getenv("PATH")).anyMatch(bin -> Files.exists(bin.resolve("ruby"))),
        "needs ruby");
    failsOnlyWhatIsKnown("storm.rb", script("ruby", "ruby/storm_rb_fixture.rb"));
  }

  @Test
  void pystormFailsOnlyWhatIsKnown() throws Exception {
    failsOnlyWhatIsKnown("pystorm", script("python3", "python/pystorm_fixture.py"));
  }

  private static void passesEverything(String client, Launch launch) throws Exception {
    Trial trial =
        new Trial(
            launch,
            Set.of(Framing.values()),
            Set.copyOf(Mode.FORMS),
            Set.of(),
            KnownFailures.NONE,
            TIMEOUT);
    Report report = check(client, trial);
    assertThat(report.results()).allMatch(result -> result.status() == Status.PASSED);
  }

  /** The features to leave out are those that the table says the client lacks. */
  private static void failsOnlyWhatIsKnown(String client, Launch launch) throws Exception {
    Set<String> lacks =
        Pattern.compile("[a-z-]+")
            .matcher(row(client).get(4))
            .results()
            .map(feature -> feature.group())
            .collect(Collectors.toSet());
    assertThat(Case.FEATURES).containsAll(lacks);
    KnownFailures known =
        KnownFailures.read(FIXTURES.resolve("known-failures/" + client + ".txt"), cases);
    check(
        client, new Trial(launch, Set.of(Framing.JSON), Set.of("classic"), lacks, known, TIMEOUT));
  }

  private static Report check(String client, Trial trial) throws Exception {
    Report report = Conformance.run(trial, cases);
    assertThat(report.passed()).withFailMessage(() -> report.render(Report.Format.TEXT)).isTrue();
    assertThat(row(client).subList(1, 4))
        .as("what %s passed, failed and skipped, in docs/reference/conformance.md", client)
        .isEqualTo(
            Stream.of(Status.PASSED, Status.KNOWN, Status.SKIPPED)
                .map(status -> String.valueOf(report.count(status)))
                .toList());
    return report;
  }

  private static List<String> row(String client) throws Exception {
    return Files.readAllLines(ROOT.resolve("docs/reference/conformance.md")).stream()
        .filter(line -> line.startsWith("| " + client + " |"))
        .map(line -> Stream.of(line.substring(1).split("\\|")).map(String::strip).toList())
        .findFirst()
        .orElseThrow(
            () -> new AssertionError("docs/reference/conformance.md has no row for " + client));
  }

  private static Launch script(String program, String fixture) {
    String clients = stormClients + File.pathSeparator;
    return new Launch(
        List.of(program, FIXTURES.resolve(fixture).toString()),
        null,
        Map.of(
            "PYTHONPATH",
            clients + ROOT.resolve("shell-components/python/src"),
            "NODE_PATH",
            clients + ROOT.resolve("shell-components/node/supply/modules"),
            "RUBYLIB",
            stormClients.toString(),
            "LC_ALL",
            "C.UTF-8"));
  }

  /** Maven compiles the Java fixture with the tests. */
  private static String classPathWithoutStorm() {
    return entries(System.getProperty("java.class.path"))
        .filter(
            entry ->
                entry.startsWith(ROOT)
                    || entry.getFileName().toString().matches("(jackson|protobuf|snakeyaml)-.*"))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static Stream<Path> entries(String searchPath) {
    return Pattern.compile(File.pathSeparator).splitAsStream(searchPath).map(Path::of);
  }
}
