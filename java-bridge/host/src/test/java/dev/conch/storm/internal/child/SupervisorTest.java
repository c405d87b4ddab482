package dev.conch.storm.internal.child;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.conch.connector.Fault;
import dev.conch.storm.internal.child.Supervised.Role;
import dev.conch.storm.internal.conversation.Script;
import dev.conch.wire.Form;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Real children, that do real harm. */
@Tag("slow")
class SupervisorTest {
  private static final int PATIENT = 60;

  @TempDir Path folder;

  static Stream<Arguments> crashes() {
    Map<String, String> errors =
        new TreeMap<>(
            Map.of(
                "exit", "exited with status 0",
                "raise", "ZeroDivisionError",
                "kill", "exited with status 137 (signal 9)",
                "close-stdout", "closed its standard output",
                "truncate", "ends within a message",
                "garbage", "not valid JSON",
                "latin1", "not valid UTF-8",
                "deep", "nested deeper than 200",
                "endless", "longer than 33554432 bytes",
                "hang", "made no progress for 1 s"));
    return errors.entrySet().stream()
        .flatMap(
            error ->
                Stream.of(Role.values())
                    .flatMap(
                        role ->
                            Stream.of(Form.CLASSIC, Form.BATCHED)
                                .map(
                                    form ->
                                        arguments(error.getKey(), role, form, error.getValue()))));
  }

  @ParameterizedTest
  @MethodSource("crashes")
  void aFaultCostsOneRestartAndNothingElse(String fault, Role role, Form form, String error)
      throws Exception {
    // A batched spout that merely sleeps may be waiting for its source.
    String spoutFault = fault.equals("hang") && form == Form.BATCHED ? "freeze" : fault;
    try (var task =
        Supervised.faulty(
            folder,
            role,
            form,
            role == Role.SPOUT ? spoutFault : "",
            fault.equals("hang") ? 1 : PATIENT)) {
      if (role == Role.BOLT) {
        task.offer("before", fault, "after");
        eventually(() -> assertThat(task.acked).containsExactly("before", fault, "after"));
      }
      eventually(() -> assertThat(task.emitted).contains("before", "after"));
      assertThat(task.failed).isEmpty();
      assertThat(task.faults.get(0).kind()).isEqualTo(Fault.Kind.CRASH);
      assertThat(task.faults.get(0))
          .hasMessageContainingAll("component 'c', task 7 (python3 ", error);
      assertThat(isRunning(task.pids.get(0))).isFalse();
      assertThat(task.pidDir.toFile().list()).hasSize(1);
    }
  }

  @Test
  void aBatchedSpoutMayWaitForItsSourcePastTheTimeout() throws Exception {
    try (var task = Supervised.faulty(folder, Role.SPOUT, Form.BATCHED, "quiet", 1)) {
      eventually(() -> assertThat(task.emitted).contains("before", "after"));
      assertThat(task.faults).isEmpty();
    }
  }

  @Test
  void aChildThatLetsItsInputFillWithAnswersIsReplaced() throws Exception {
    try (var task = Supervised.faulty(folder, Role.BOLT, Form.CLASSIC, "", 1)) {
      task.offer("deaf");
      eventually(() -> assertThat(task.acked).containsExactly("deaf"));
      assertThat(task.faults).singleElement().asString().contains("made no progress");
    }
  }

  @Test
  void aChildThatClosesItsInputIsReplaced() throws Exception {
    try (var task = Supervised.faulty(folder, Role.SPOUT, Form.CLASSIC, "close-stdin", PATIENT)) {
      eventually(() -> assertThat(task.emitted).contains("after"));
      assertThat(task.faults).singleElement().asString().contains("closed its standard input");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CLASSIC", "BATCHED"})
  void aTupleThatAlwaysCrashesIsFailedAndTheOthersGetThrough(Form form) throws Exception {
    try (var task = Supervised.faulty(folder, Role.BOLT, form, "", PATIENT)) {
      task.offer("a", "b", "c", "kill!", "d", "e");
      eventually(() -> assertThat(task.acked).containsExactly("a", "b", "c", "d", "e"));
      assertThat(task.failed).containsExactly("kill!");
      assertThat(task.faults)
          .hasSizeBetween(2, 3)
          .last()
          .asString()
          .contains("failed the input from 'upstream'");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "no-such-program, no-such-program",
    "python3 -c (, SyntaxError",
    "python3 -m no_such_module, No module named",
    "sleep 60, was silent for 2 s (conch.start.timeout.secs) while the host waited for an answer to the handshake"
  })
  void aChildThatCannotStartIsReportedWithTheReason(String command, String reason)
      throws Exception {
    int startTimeout = command.startsWith("sleep") ? 2 : PATIENT;
    try (var task =
        new Supervised(folder, Role.BOLT, List.of(command.split(" ")), startTimeout, PATIENT)) {
      eventually(() -> assertThat(task.faults).isNotEmpty());
      assertThat(task.faults.get(0).kind()).isEqualTo(Fault.Kind.START);
      assertThat(task.faults.get(0)).hasMessageContainingAll("(" + command + ")", reason);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CLASSIC", "BATCHED"})
  void slowLoadingABacklogAndABusyHostAreNoHang(Form form) throws Exception {
    try (var task = Supervised.faulty(folder, Role.BOLT, form, "loading", 2)) {
      task.onEmit =
          () -> {
            // The time passing is what is tested: Storm holds the host up for longer than the
            // timeout.
            for (long until = System.nanoTime() + 2500 * Script.MILLISECOND;
                task.emitted.isEmpty() && System.nanoTime() < until; ) {
              LockSupport.parkNanos(until - System.nanoTime());
            }
          };
      task.offer(Collections.nCopies(10, "slow!").toArray(String[]::new));
      eventually(() -> assertThat(task.acked).hasSize(10));
      assertThat(task.faults).isEmpty();
    }
  }

  @Test
  void strayOutputIsLoggedAndAFloodOfItIsCut() throws Exception {
    var task = Supervised.faulty(folder, Role.BOLT, Form.CLASSIC, "", PATIENT);
    try (task) {
      task.offer("stray", "stderr", "after");
      eventually(() -> assertThat(task.acked).hasSize(3));
    }
    assertThat(task.faults).isEmpty();
    assertThat(task.logs)
        .contains("debugging {'a': 1}", "no newline ", "noise")
        .hasSizeLessThan(20_000)
        .anyMatch(line -> line.matches("\\(left out \\d+ lines of standard error\\)"));
  }

  @Test
  void grandchildrenEndWithACrashAndWithAStop() throws Exception {
    var task = Supervised.faulty(folder, Role.BOLT, Form.CLASSIC, "", PATIENT);
    try (task) {
      task.offer("orphans", "family");
      eventually(() -> assertThat(task.acked).hasSize(2));
      eventually(
          () ->
              assertThat(task.grandchildren())
                  .map(SupervisorTest::isRunning)
                  .containsExactly(false, false, true, true));
    }
    eventually(() -> assertThat(task.grandchildren()).noneMatch(SupervisorTest::isRunning));
    assertThat(task.pidDir).isEmptyDirectory();
  }

  @Test
  void aSmallHeapSurvivesAnEndlessLineAndAKilledHostLeavesNoProcess() throws Exception {
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                DoomedHost.class.getName(),
                folder.toString())
            .redirectErrorStream(true)
            .start();
    try (BufferedReader out = host.inputReader(UTF_8)) {
      assertThat(out.readLine()).contains("conch.max.frame.bytes");
      List<Long> family = out.lines().limit(3).map(Long::valueOf).toList();
      assertThat(family).hasSize(3).allMatch(SupervisorTest::isRunning);
      host.destroyForcibly();
      eventually(() -> assertThat(family).noneMatch(SupervisorTest::isRunning));
    } finally {
      host.destroyForcibly();
    }
  }

  /** An orphan that nobody has reaped counts as alive to Java, but has no command. */
  private static boolean isRunning(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofSeconds(40))
        .pollInterval(Duration.ofMillis(10))
        .untilAsserted(assertion);
  }
}
