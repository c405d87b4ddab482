package dev.conch.cli.pack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.conch.cli.ConchProcess;
import dev.conch.cli.inspect.Answer;
import dev.conch.redis.RedisServer;
import dev.conch.topology.internal.packed.PackedTopology;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

@Timeout(120)
@Tag("slow")
class PackageCommandTest {
  private static final String SOURCE =
      """
      vars: {input: in.txt, output: out/lines.txt}
      components:
        lines:
          read: {path: "${input}", format: lines}
          outputs: {default: [text]}
        save:
          write: {path: "${output}", format: lines}
          inputs: [{from: lines}]
      """;

  private static final String BOLT =
      """
      #!/usr/bin/env python3
      import sys
      from conch import Bolt
      class Mark(Bolt):
          def process(self, tup):
              self.emit([tup.values[0] + "".join(sys.argv[1:])])
      Mark().run()
      """;

  /** The jars of a worker's lib-worker, and what holds the test's main class and the engine. */
  static final String WORKER_HAS =
      ".*/(storm-(client|shaded)|slf4j-api|log4j-|bc|jakarta.(activation|xml)|javax.annotation|kryo"
          + "|reflectasm|objenesis|minlog|metrics-)[^/]*\\.jar"
          + "|.*/(tools/cli|java-bridge/local)/target/[^/]+";

  @TempDir Path folder;
  private Path project;
  private Path jar;

  @BeforeEach
  void makeProject() throws IOException {
    project = folder.resolve("project");
    jar = folder.resolve("out.jar");
    write("topology.yaml", SOURCE);
    write("in.txt", "a\nb\n");
  }

  private Path write(String name, String text) throws IOException {
    Path file = project.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private void link(String name, Object target) throws IOException {
    Files.createSymbolicLink(project.resolve(name), Path.of(target.toString()));
  }

  private void addBolt(String command) throws IOException {
    write(
        "topology.yaml",
        SOURCE
            + "  mark: {command: "
            + command
            + ", inputs: [{from: lines}], outputs: {default: [text]}}\n");
  }

  private Answer pack(Object... more) {
    List<Object> args =
        new ArrayList<>(List.of("package", project.resolve("topology.yaml"), "-o", jar));
    args.addAll(List.of(more));
    return Answer.to(args.toArray());
  }

  private Answer packWell(Object... more) {
    Answer answer = pack(more);
    assertThat(answer.status()).as(answer.err()).isZero();
    return answer;
  }

  private void assertRefused(Answer answer, int status, String... words) {
    assertThat(answer.err()).contains(words).doesNotContain("\tat ");
    assertThat(answer.status()).isEqualTo(status);
    assertThat(folder.toFile().list()).noneMatch(name -> name.matches(".*(jar|partial)"));
  }

  private Map<String, String> entries() throws IOException {
    Map<String, String> entries = new TreeMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        entries.put(
            entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), ISO_8859_1));
      }
    }
    return entries;
  }

  private Process startWorker(Path temporary) throws IOException {
    List<String> classPath =
        new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
    classPath.removeIf(entry -> !entry.matches(WORKER_HAS));
    classPath.add(jar.toString());
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dfile.encoding=UTF-8",
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            String.join(File.pathSeparator, classPath),
            BareWorker.class.getName(),
            jar.toString())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  @Test
  void aStatefulBoltNeedsAStoreThatOnlyWorkersTouch() throws Exception {
    write("keep.py", BOLT.replace("self.emit([", "self.state[tup.values[0]] = (["));
    addBolt("[python3, keep.py], state: true");
    assertRefused(pack(), 1, "'mark' has state", "add 'store: redis://HOST:PORT'");

    try (RedisServer redis = RedisServer.start(folder.resolve("redis"));
        Jedis client = redis.client()) {
      write(
          "topology.yaml",
          "store: " + redis.url() + "\n" + Files.readString(project.resolve("topology.yaml")));
      packWell();
      assertThat(client.info("stats")).contains("total_connections_received:1\r");

      Process worker = startWorker(Files.createDirectory(folder.resolve("tmp")));
      try {
        await()
            .atMost(Duration.ofSeconds(60))
            .untilAsserted(
                () ->
                    assertThat(client.hgetAll("conch:topology:mark:entries"))
                        .as(Files.readString(folder.resolve("log")))
                        .isEqualTo(Map.of("\"a\"", "[\"a\"]", "\"b\"", "[\"b\"]")));
      } finally {
        worker.descendants().forEach(ProcessHandle::destroyForcibly);
        worker.destroyForcibly().waitFor();
      }
    }
  }

  @Test
  void theJarRunsOnAWorkersClassPathOnceTheProjectIsGone() throws Exception {
    Path saved = Files.writeString(folder.resolve("saved.csv"), "text\nearlier\nto");
    write("../shared/schema.yaml", "streams:\n  Line: {text: string}\n");
    write("../data/in.txt", "a\nb\n");
    write("bin/mark.py", BOLT).toFile().setExecutable(true);
    link("mark", project.resolve("bin/mark.py"));
    write(
        "../common/upper.mjs",
        """
        import { Bolt } from "conch-storm";
        class Upper extends Bolt {
          process(tup) { this.emit([tup.values[0].toUpperCase()]); }
        }
        new Upper().run();
        """);
    link("common", "../common");
    write(
        "topology.yaml",
        """
        schema: ../shared/schema.yaml
        vars: {input: in.txt, saved: none, suffix: none}
        components:
          lines: {read: {path: "${input}", format: lines}, outputs: [Line]}
          mark: {command: [./mark, "${suffix}"], inputs: [{from: lines}], outputs: [Line]}
          upper: {command: [node, common/upper.mjs], inputs: [{from: mark}], outputs: [Line]}
          save: {write: {path: "${saved}", format: csv}, inputs: [{from: upper}]}
          beside: {write: {path: out/lines.txt, format: lines}, inputs: [{from: lines}]}
        """);
    Answer answer =
        packWell(
            "--var=input=" + folder.resolve("data/in.txt"),
            "--var=saved=" + saved,
            "--var=suffix=${x}é");
    assertThat(answer.out())
        .contains(
            "bin/mark.py (executable)", "mark -> bin/mark.py", "started from the jar: mark, upper");
    for (String name : List.of("project", "shared", "data", "common")) {
      Files.move(folder.resolve(name), folder.resolve(name + "-gone"));
    }

    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Process worker = startWorker(temporary);
    try {
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () -> {
                assertThat(Files.readAllLines(saved))
                    .as(Files.readString(folder.resolve("log")))
                    .containsExactly("text", "earlier", "A${X}É", "B${X}É");
                Path local =
                    temporary
                        .toFile()
                        .listFiles(file -> file.getName().startsWith("conch-"))[0]
                        .toPath();
                assertThat(local.resolve("conch-output/topology/out/lines.txt")).hasContent("a\nb");
              });
    } finally {
      worker.getOutputStream().close();
      worker.waitFor();
    }
  }

  @Test
  void theSameInputsGiveTheSameBytesWithNoPathOfThisMachine() throws Exception {
    write("../data.txt", "c\n");
    jar = project.resolve("build/first.jar");
    packWell("--var=input=" + folder.resolve("data.txt"));
    assertThat(entries())
        .allSatisfy(
            (name, content) ->
                assertThat(name + content)
                    .doesNotContain(folder.toString(), System.getProperty("conch.root") + "/"));
    PackedTopology packed = PackedTopology.open(jar);
    assertThat(packed.config()).containsEntry(Config.TOPOLOGY_MAX_SPOUT_PENDING, 10_000);
    assertThat(new String(Utils.thriftSerialize(packed.topology()), ISO_8859_1))
        .doesNotContain("conch-jar");

    write("out/lines.txt", "from a local run");
    Files.setLastModifiedTime(project.resolve("in.txt"), FileTime.fromMillis(0));
    Path moved = Files.move(project, folder.resolve("moved"));
    ConchProcess.Result again =
        ConchProcess.run(
            folder, "package", "moved/topology.yaml", "-o", "again.jar", "--var=input=data.txt");
    assertThat(again.status()).as(again.err()).isZero();
    assertThat(Files.mismatch(folder.resolve("again.jar"), moved.resolve("build/first.jar")))
        .isEqualTo(-1);
  }

  @Test
  void packsWhatAWorkerLacksAndNothingPrivate() throws IOException {
    for (String name :
        List.of(
            ".git/config",
            ".env",
            "sub/.env.local",
            "py/pyvenv.cfg",
            "__pycache__/a.pyc",
            "node_modules/a/a.js")) {
      write(name, "private");
    }
    write("venv/source.py", "");
    write("fast.so", "\u007fELF");
    Files.createDirectory(project.resolve("empty"));

    assertThat(packWell().out())
        .contains(
            "py (virtual environment)",
            "sub/.env.local (may hold secrets)",
            "compiled code (project/fast.so)");
    Map<String, String> entries = entries();
    assertThat(entries.keySet().stream().filter(name -> name.startsWith("resources/project/")))
        .map(name -> name.substring("resources/project/".length()))
        .containsExactly(
            ".conch-topology.yaml",
            "empty/",
            "fast.so",
            "in.txt",
            "sub/",
            "topology.yaml",
            "venv/source.py");
    assertThat(entries.keySet())
        .contains("dev/conch/storm/ConchBolt.class", "com/google/protobuf/MessageLite.class")
        .noneMatch(
            name ->
                name.matches(
                    "(org/(apache/storm|rocksdb|slf4j)|picocli|dev/conch/cli)/.*|defaults.yaml"));
    assertThat(
            entries.get("META-INF/services/org.apache.storm.serialization.SerializationRegister"))
        .contains("ValueRegister");
  }

  @Test
  void packsKafkasClientAndTablesFromOutsideButNoSecret() throws IOException {
    write("../countries.csv", "code,name\nNO,Norway\n");
    write(
        "schema.yaml",
        "records:\n  Country: {code: string, name: string}\nstreams:\n  Line: {text: string}\n");
    write(
        "join.py",
        """
        from conch import Bolt
        class Join(Bolt):
            def initialize(self, conf, context):
                assert self.tables["countries"]["NO"]["name"] == "Norway"
        Join().run()
        """);
    write(
        "topology.yaml",
        """
        schema: schema.yaml
        components:
          lines:
            kafka:
              brokers: 127.0.0.1:1
              topic: lines
              properties: {ssl.key.password: "${env:PATH}"}
            outputs: [Line]
          join:
            command: [python3, join.py]
            inputs: [{from: lines}]
            tables: {countries: {path: ../countries.csv, record: Country, key: code}}
        """);
    assertThat(packWell().out())
        .contains("started from the jar: join", "run it with 'conch submit'");
    assertThat(entries().keySet())
        .contains(
            "org/apache/kafka/clients/consumer/KafkaConsumer.class",
            "org/xerial/snappy/Snappy.class",
            "com/github/luben/zstd/Zstd.class",
            "net/jpountz/lz4/LZ4Factory.class");
    assertThat(entries().get("resources/project/.conch-topology.yaml"))
        .contains("${env:PATH}")
        .doesNotContain(System.getenv("PATH"));
    assertThat(new String(Utils.thriftSerialize(PackedTopology.open(jar).topology()), ISO_8859_1))
        .doesNotContain(System.getenv("PATH"), "Norway");
  }

  @Test
  void refusesChildrenThatDoNotStartAndKeepsTheOldJar() throws IOException {
    // Whatever Python this is has pip, or else lacks it: a worker does not get it either way.
    write("bolt.py", BOLT.replace("import sys", "import sys, pip"));
    write(
        "spout.py",
        """
        from conch import Spout
        class Late(Spout):
            def initialize(self, conf, context):
                import absent_module
        Late().run()
        """);
    addBolt("[python3, bolt.py]");
    write(
        "topology.yaml",
        Files.readString(project.resolve("topology.yaml"))
            + "  late: {command: [python3, spout.py], outputs: {default: [text]}}\n");
    Files.writeString(jar, "old");
    Answer answer = pack();
    assertThat(jar).hasContent("old");
    Files.delete(jar);
    assertRefused(
        answer, 1, "'mark' did not", "No module named 'pip'", "'late' did not", "absent_module");
  }

  @Test
  void packsTheFilesOfAGlobOrFolder() throws IOException {
    write("../data/sub/a.txt", "a");
    write("../data/b.log", "b");
    packWell("--var=input=" + folder.resolve("data/**/*.txt"));
    assertThat(entries().keySet())
        .filteredOn(name -> name.contains("outside/") && !name.endsWith("/"))
        .containsExactly("resources/outside/1/sub/a.txt");
    assertThat(entries().get("resources/project/.conch-topology.yaml"))
        .contains("../outside/1/**/*.txt");

    write("in/a.txt", "a");
    packWell("--var=input=" + project.resolve("in"));
    assertThat(entries().get("resources/project/.conch-topology.yaml")).contains("./in/**");
  }

  @Test
  void refusesAGzipSink() {
    assertRefused(pack("--var=output=out.gz"), 1, "'save' writes", "gzip");
  }

  @Test
  void refusesStandardInputAndOutput() {
    assertRefused(pack("--var=input=-"), 1, "'lines' reads '-'");
    assertRefused(pack("--var=output=-"), 1, "'save' writes '-'");
    assertRefused(Answer.to("package", "-", "-o", jar), 2, "'-' is not a path");
    assertRefused(
        Answer.to("package", project.resolve("topology.yaml"), "-o", "-"), 2, "'-' is not a path");
  }

  @Test
  void refusesWhatWouldBeMissingOnAWorker() throws IOException {
    assertRefused(pack("--var=input=absent.txt"), 2, "the input of 'lines'", "no such file");

    write("../bolt.py", BOLT);
    addBolt("[python3, ../bolt.py]");
    assertRefused(pack(), 1, "../bolt.py, which is outside");

    write("env/pyvenv.cfg", "");
    write("env/bin/python", "");
    addBolt("[env/bin/python, -c, pass]");
    assertRefused(pack(), 1, "env is left out of the jar (virtual environment)");

    addBolt("[python3, absent.py]");
    assertRefused(pack(), 1, "missing-script");
  }

  @Test
  void refusesLinksThatWouldLeakOrLoop() throws IOException {
    write(".env", "private");
    write("../.env", "private");
    for (String target : List.of(".env", "../.env", "..")) {
      link("settings", target);
      assertRefused(pack(), 1, "settings is a link to " + target);
      Files.delete(project.resolve("settings"));
    }
  }

  @Test
  void doesNotWriteOverAFileThatIsNoJar() {
    jar = project.resolve("topology.yaml");
    assertRefused(pack(), 2, "will not replace");
    assertThat(jar).hasContent(SOURCE);
  }
}
