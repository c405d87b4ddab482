package dev.conch.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.Conch;
import dev.conch.topology.TopologyFile;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ArchiveTest runs the projects. */
class NewCommandTest {
  @TempDir Path folder;
  private final StringWriter err = new StringWriter();

  @ParameterizedTest
  @ValueSource(strings = {"true", "007", "null", "My_project-2"})
  void aNameStaysText(String name) throws Exception {
    assertThat(make(folder.resolve("a b").resolve(name))).isZero();

    Path file = folder.resolve("a b").resolve(name).resolve("topology.yaml");
    assertThat(TopologyFile.load(file, Map.of()).name()).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b", "a.b", "-x", "$(id)", "${x}", "a\"b", "a\nb", "{{script}}"})
  void refusesAnOddName(String name) {
    assertThat(make(folder.resolve(name))).isEqualTo(2);

    assertThat(err.toString()).contains("cannot name a project");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void fillsAnEmptyFolderAndOverwritesNothing() throws Exception {
    Path project = Files.createDirectory(folder.resolve("words"));
    assertThat(make(project)).isZero();
    Path mine = Files.writeString(project.resolve("count.py"), "mine");
    Path file = Files.writeString(folder.resolve("file"), "mine");

    assertThat(make(project)).isEqualTo(2);
    assertThat(make(file)).isEqualTo(2);
    assertThat(make(file.resolve("inside"))).isEqualTo(2);

    assertThat(err.toString()).contains("exists already", "cannot write to");
    assertThat(mine).hasContent("mine");
    assertThat(file).hasContent("mine");
  }

  private int make(Path project) {
    return Conch.commandLine().setErr(new PrintWriter(err)).execute("new", project.toString());
  }
}
