package dev.conch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class ConchTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final CommandLine conch = Conch.commandLine();

  @ParameterizedTest
  @CsvSource({
    "clsspath, conch classpath",
    "--nonsense, Unknown option",
    "bench --contenders=perl, conch-python",
    "bench --rounds=0, must be above 0"
  })
  void wrongUsageExitsWith2AndSaysWhy(String args, String hint) {
    assertThat(execute(args.split(" ", -1))).isEqualTo(2);
    assertThat(err.toString()).contains(hint, "--help").doesNotContain("\tat ");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void aFailureExitsWith1AndHasNoStackTrace() {
    Callable<Integer> broken =
        () -> {
          throw new IllegalStateException("out of shells");
        };
    conch.addSubcommand("broken", CommandSpec.wrapWithoutInspection(broken));

    assertThat(execute("broken")).isEqualTo(1);
    assertThat(err.toString()).isEqualToIgnoringNewLines("conch broken: out of shells");
  }

  private int execute(String... args) {
    return conch.setOut(new PrintWriter(out)).setErr(new PrintWriter(err)).execute(args);
  }
}
