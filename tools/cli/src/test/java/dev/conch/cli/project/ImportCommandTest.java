package dev.conch.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.ConchProcess;
import dev.conch.cli.ConchProcess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ImportCommandTest {
  private static final String PARTS =
      """
      from streamparse import Bolt, Spout, Stream

      class Numbers(Spout):
          outputs = ["n"]

          def initialize(self, conf, context):
              self.rest = [int(word) for word in open("numbers.txt").read().split()]

          def next_tuple(self):
              if self.rest:
                  self.emit([self.rest.pop()])

      class Sort(Bolt):
          outputs = [Stream(["n"], "even"), Stream(["n"], "odd", direct=True)]

          def initialize(self, conf, context):
              self.last = max(int(k) for k, v in context["task->component"].items() if v == "odds")

          def process(self, tup):
              if tup.values.n % 2:
                  self.emit(tup.values, stream="odd", direct_task=self.last)
              else:
                  self.emit(tup.values, stream="even")

      class Show(Bolt):
          par = 2

          def process(self, tup):
              self.log(f"{self.storm_conf['label']} {tup.stream} {tup.values.n}")
      """;
  private static final String TOPOLOGY =
      """
      from streamparse import Grouping, Topology
      from parts import Numbers, Show, Sort

      class Sorting(Topology):
          config = {"label": "${got}"}
          numbers = Numbers.spec()
          sort = Sort.spec(inputs=[numbers], par={"test": 1, "prod": 8})
          evens = Show.spec(inputs={sort["even"]: Grouping.fields("n")}, config={"label": "own"})
          other = Show.spec(name="odds", inputs=[sort["odd"]])
      """;

  @TempDir Path folder;

  @BeforeEach
  void makeProject() throws IOException {
    write("src/parts.py", PARTS);
    write("src/numbers.txt", "1 2 3");
    write("topologies/sorting.py", TOPOLOGY);
    write("virtualenvs/sorting.txt", "");
    write(
        "config.json",
        """
        {"envs": {
          "test": {"workers": ["a", "b"], "ssh_password": "hunter2", "log": {"level": "INFO"}},
          "prod": {"worker_count": 5, "acker_count": 3, "options": {"topology.debug": false}}}}
        """);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private Result importIt(String... more) throws Exception {
    return ConchProcess.run(
        folder, ("import topologies/sorting.py " + String.join(" ", more)).split(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"streamparse", "conch"})
  void theFileRunsWithEitherLibrary(String library) throws Exception {
    write("src/parts.py", PARTS.replace("streamparse", library));
    write("virtualenvs/sorting.txt", library.equals("conch") ? "" : "streamparse==5.0.1");

    Result imported = importIt();
    assertThat(imported.status()).as(imported.err()).isZero();
    try (ConchProcess run = ConchProcess.start(folder, "run", "topology.yaml")) {
      run.awaitErr("${got} odd 1");
      run.awaitErr("${got} odd 3");
      run.awaitErr("own even 2");
      run.signal("TERM");
      Result result = run.finish();
      assertThat(result.status()).as(result.err()).isZero();
    }
  }

  @Test
  void anEnvironmentChoosesTheSettingsAndTheParallelism() throws Exception {
    assertThat(importIt("--env", "prod").status()).isZero();

    assertThat(folder.resolve("topology.yaml"))
        .content()
        .contains("topology.workers: 5", "topology.acker.executors: 3", "parallelism: 8")
        .contains("conch.requirements: virtualenvs/sorting.txt", "grouping: direct")
        .contains("command: [python3, -m, conch, --dir, src, parts.Sort]");
    assertThat(importIt().err()).contains("exists already");
    assertThat(importIt("--env", "x").err()).contains("no environment 'x', only [test, prod]");
  }

  @Test
  void thePasswordReachesNeitherTheFileNorTheJar() throws Exception {
    write("src/parts.py", PARTS.replace("streamparse", "conch"));

    assertThat(importIt().out()).contains("no counterpart of: ssh_password");
    Result packed = ConchProcess.run(folder, "package", "topology.yaml", "-o", "out.jar");

    assertThat(packed.status()).as(packed.err()).isZero();
    assertThat(folder.resolve("topology.yaml")).content().doesNotContain("hunter2");
    try (ZipFile jar = new ZipFile(folder.resolve("out.jar").toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.endsWith("src/parts.py"))
          .noneMatch(name -> name.endsWith("/config.json"));
    }
  }

  @Test
  void javaAndShellComponentsCarryOverAndACustomGroupingIsNamed() throws Exception {
    write(
        "topologies/sorting.py",
        """
        from streamparse import Grouping, JavaSpout, ShellBolt, Topology

        class Mixed(Topology):
            words = JavaSpout.spec(full_class_name="org.apache.storm.testing.TestWordSpout",
                                   args_list=[True], outputs=["word"])
            shout = ShellBolt.spec(command="node", script="shout.js",
                                   inputs={words: Grouping.custom_object("my.Grouping", [])})
        """);

    Result result = importIt();

    assertThat(result.status()).isOne();
    assertThat(result.out()).contains("'shout' has a custom grouping, which has no counterpart");
    assertThat(folder.resolve("topology.yaml"))
        .content()
        .contains(
            "class: org.apache.storm.testing.TestWordSpout", "args: [true]", "node, shout.js");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "src/parts.py          | import absent | src/parts.py:1: ModuleNotFoundError",
        "topologies/sorting.py | x = (         | topologies/sorting.py:1: SyntaxError",
        "topologies/sorting.py | x = 1         | has no subclass of Topology",
        "config.json           | {oops         | config.json:1: ",
      })
  void aBrokenProjectIsNamedAndNothingIsWritten(String file, String text, String message)
      throws Exception {
    write(file, text);

    Result result = importIt();

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message).doesNotContain("Traceback", "\tat ");
    assertThat(folder.resolve("topology.yaml")).doesNotExist();
  }
}
