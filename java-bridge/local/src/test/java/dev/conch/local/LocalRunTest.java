package dev.conch.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.conch.local.RunResult.Status;
import dev.conch.storm.ConchSpout;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.topology.internal.wiring.Libraries;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.multilang.ShellMsg.ShellLogLevel;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
@Tag("slow")
class LocalRunTest implements RunListener {
  private static final Path ROOT = Path.of(System.getProperty("conch.root"));
  private static final String SPOUT =
      """
      import sys
      from conch import Spout
      class Words(Spout):
          words = sys.argv[1:]
          def next_tuple(self):
              if self.words == ["finish"]:
                  self.finish()
              elif self.words:
                  self.log("sent " + self.words[0])
                  self.emit([self.words.pop(0)], tup_id=len(self.words))
      Words().run()
      """;

  private final Map<String, String> env = Libraries.environment(ROOT);
  private final Queue<String> heard = new ConcurrentLinkedQueue<>();

  @TempDir Path folder;

  @Test
  void theManualsSampleCountsWords() throws Exception {
    Path topology = ROOT.resolve("examples/word-count/topology.yaml");

    // The sample begins.
    Path input = Files.writeString(folder.resolve("in.txt"), "to be or not to be\n");
    Path output = folder.resolve("counts.jsonl");
    Map<String, String> vars = Map.of("input", input.toString(), "output", output.toString());

    try (LocalRun run = LocalRun.of(topology).vars(vars).env(env).build()) {
      RunResult result = run.start().await();

      assertThat(result.reasons()).isEmpty();
      assertThat(result.counts("split").emitted()).isEqualTo(6);
      assertThat(output).content().contains("{\"word\":\"be\",\"count\":2}");
    }
    // The sample ends.

    String source = Files.readString(Path.of("src/test/java/dev/conch/local/LocalRunTest.java"));
    String sample = source.split("(?m)^ +// The sample \\w+\\.\n", -1)[1];
    assertThat(ROOT.resolve("docs/reference/running.md")).content().contains(sample.indent(-4));
  }

  @Test
  void aFileWithAMistakeIsRefusedBeforeAnythingStarts() throws Exception {
    Path file = Files.writeString(folder.resolve("t.yaml"), "componets: {}");

    assertThatThrownBy(() -> LocalRun.of(file).build())
        .isInstanceOf(InvalidFileException.class)
        .hasMessageContaining("componets");
  }

  @Test
  void aTopologyBuiltInJavaEndsWithItsSourceAndIsCounted() throws Exception {
    RunResult result = start("a", "b", "finish").await();

    assertThat(result.status()).isEqualTo(Status.DONE);
    assertThat(result.components()).map(ComponentCounts::name).containsExactly("words", "check");
    assertThat(result.counts("check").acked()).isEqualTo(2);
    assertThat(heard).contains("words: sent a", "words: sent b");
  }

  @Test
  void aStopLosesNothingButAnAbortFails() throws Exception {
    try (LocalRun stopped = start("a");
        LocalRun aborted = start("b")) {
      await()
          .atMost(Duration.ofSeconds(90))
          .until(() -> heard.containsAll(List.of("words: sent a", "check has 1")));
      stopped.stop();
      aborted.abort();

      assertThat(stopped.await().status()).isEqualTo(Status.STOPPED);
      assertThat(aborted.await().reasons())
          .containsExactly("test: was stopped at once, with work in flight");
    }
  }

  @Test
  void anExceptionFailsTheRunInItsComponentsName() throws Exception {
    RunResult result = start("bad").await();

    assertThat(result.status()).isEqualTo(Status.FAILED);
    assertThat(result.reasons()).containsExactly("check: stopped the run with an exception");
    assertThat(heard).contains("check: a bad word, fatal: true");
  }

  private LocalRun start(String... words) {
    String[] command = new String[words.length + 3];
    System.arraycopy(new String[] {"python3", "-c", SPOUT}, 0, command, 0, 3);
    System.arraycopy(words, 0, command, 3, words.length);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", ConchSpout.builder(command).env(env).output("default", "w").build());
    builder.setBolt("check", new Check(), 2).shuffleGrouping("words");
    StormTopology topology = builder.createTopology();
    return LocalRun.of("test", topology).listener(this).build().start();
  }

  @Override
  public void log(String component, int task, ShellLogLevel level, String text) {
    heard.add(component + ": " + text);
  }

  @Override
  public void error(String component, int task, Throwable error, boolean fatal) {
    heard.add(component + ": " + error.getMessage() + ", fatal: " + fatal);
  }

  @Override
  public void progress(RunProgress progress) {
    heard.add("check has " + progress.components().get(1).acked());
  }

  private static final class Check extends BaseBasicBolt {
    @Override
    public void execute(Tuple tuple, BasicOutputCollector collector) {
      if (tuple.getString(0).equals("bad")) {
        throw new IllegalStateException("a bad word");
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
