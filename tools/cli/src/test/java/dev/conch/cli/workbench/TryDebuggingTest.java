package dev.conch.cli.workbench;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.Conch;
import dev.conch.cli.inspect.Answer;
import dev.conch.deploy.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Breakpoints, in a real terminal, and retries. */
@Timeout(60)
@Tag("slow")
class TryDebuggingTest {
  @TempDir Path folder;

  @BeforeEach
  void writeBolt() throws IOException {
    Files.writeString(
        folder.resolve("bolt.py"),
        """
        import conch

        class Subject(conch.Bolt):
            def process(self, tup):
                if tup.values[0] == "down":
                    raise conch.Retry("it is down")
                if tup.values[0] == "stop":
                    breakpoint()
                self.emit(tup.values)

            def process_tick(self, tup):
                raise conch.Retry("not now")

        Subject().run()
        """);
  }

  @Test
  void aRetryIsShownOnceAndIsNoProblem() throws IOException {
    Path input = Files.writeString(folder.resolve("in"), "[\"down\"]\ntick\n[\"up\"]\n");
    Answer answer = Answer.to("try", "--input", input, "--", "python3", folder.resolve("bolt.py"));
    assertThat(answer.out().lines().filter(line -> line.contains("retry")))
        .containsExactly(
            "line 1    retry   it is down", "line 2    retry   waiting to try again: not now");
    assertThat(answer.err()).contains("emitted 1, acked 1, failed 0, asked to retry 2");
    assertThat(answer.status()).isZero();
  }

  @Test
  void aBreakpointOutlastsTheTimeoutWhileTuplesComeFromAPipe() throws Exception {
    assertThat(
            inTerminal("echo '[\"stop\"]' | \"$@\"", "(Pdb) =p tup.values[0] * 2", "(Pdb) =SLOW"))
        .contains("'stopstop'", "emitted 1, acked 1, failed 0");
  }

  @Test
  void theDebuggerAndThePromptTakeTurnsAtTheTerminal() throws Exception {
    assertThat(
            inTerminal(
                "\"$@\"",
                "\n> =[\"stop\"]",
                "(Pdb) =p 6 * 7",
                "(Pdb) =c",
                "\n> =[\"go\"]",
                "\n> =EOF"))
        .contains("42", "emitted 2, acked 2, failed 0");
  }

  /** Runs {@code conch try} as the arguments of a shell script, and returns what was shown. */
  private String inTerminal(String script, String... cues) throws Exception {
    Path terminal = Path.of(requireNonNull(getClass().getResource("terminal.py")).toURI());
    List<String> command = new ArrayList<>(List.of("python3", terminal.toString()));
    command.addAll(List.of(cues));
    command.addAll(List.of("--", "sh", "-c", script, "sh"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Dconch.root=" + Installation.root()));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Conch.class.getName()));
    command.addAll(List.of("try", "--config", "topology.subprocess.timeout.secs=2"));
    command.addAll(List.of("--fields", "word", "--", "python3", "bolt.py"));
    Path shown = folder.resolve("shown");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(shown.toFile())
            .start();
    try {
      assertThat(process.waitFor()).as(Files.readString(shown)).isZero();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(shown);
  }
}
