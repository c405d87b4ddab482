package dev.conch.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.ConchProcess;
import dev.conch.cli.ConchProcess.Result;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the libraries' tests of whole topologies, which need the command, as a user would. */
@Tag("slow")
class RowsTest {
  @ParameterizedTest
  @CsvSource({"python3 -m unittest, Ran 4 tests", "node --test, pass 3"})
  void theLibrariesTestsPass(String runner, String count, @TempDir Path folder) throws Exception {
    FileUtils.copyDirectory(Path.of("src/test/resources/rows").toFile(), folder.toFile());

    Result result = ConchProcess.run(folder, ("exec -- " + runner).split(" "));

    assertThat(result.out() + result.err()).contains(count);
    assertThat(result.status()).as(result.out() + result.err()).isZero();
  }
}
