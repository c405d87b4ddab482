package dev.conch.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.conch.connector.Fault;
import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus;
import dev.conch.topology.internal.wiring.Libraries;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@Tag("slow")
class MetricsTest implements RunListener {
  private static final String CHILDREN =
      """
      import os, sys, time
      from conch import Bolt, Spout
      class Lines(Spout):
          sent = 0
          def next_tuple(self):
              if self.sent < int(sys.argv[2]):
                  self.sent += 1
                  self.emit(["line"], tup_id=self.sent)
          def fail(self, tup_id):
              self.emit(["line"], tup_id=tup_id)
      class Quick(Bolt):
          def process(self, tup):
              for _ in range(20):
                  self.emit(["x" * 10_000])
      class Slow(Bolt):
          def process(self, tup):
              time.sleep(0.005)
              self.emit(["done"])
      class Counting(Bolt):
          def process(self, tup):
              if not os.path.exists("crashed"):
                  open("crashed", "w").close()
                  os._exit(1)
              self.report_metric("seen", 1)
              self.report_metric("owed", -1)
              self.report_gauge('a "level"', 0.5)
              self.emit(["done"])
      class Failing(Bolt):
          def process(self, tup):
              raise OSError("the service is away")
      globals()[sys.argv[1]]().run()
      """;
  private static final String FILE = "read: {path: lines.txt, format: lines}";
  private static final String SPOUT = "command: [python3, children.py, Lines, '20000']";
  private static final String SEVEN = "command: [python3, children.py, Lines, '7']";

  private final Map<String, Load> loads = new ConcurrentHashMap<>();
  private int port;

  @TempDir Path folder;

  @Override
  public void progress(RunProgress progress) {
    progress.components().forEach(counts -> loads.put(counts.name(), counts.load()));
  }

  /** A source, one bolt for each of these classes, and a sink, in a row. */
  private LocalRun.FileBuilder chain(String source, String... bolts) throws IOException {
    Files.writeString(folder.resolve("children.py"), CHILDREN);
    Files.writeString(folder.resolve("lines.txt"), "line\n".repeat(20_000));
    String outputs = "outputs: {default: [text]}";
    StringBuilder text = new StringBuilder("name: chain\ncomponents:\n");
    text.append("  source: {%s, %s}\n".formatted(source, outputs));
    String from = "source";
    for (String bolt : bolts) {
      text.append(
          "  %s: {command: [python3, children.py, %s], inputs: [{from: %s}], %s}\n"
              .formatted(bolt, bolt, from, outputs));
      from = bolt;
    }
    text.append(
        "  sink: {write: {path: out.jsonl, format: jsonl}, inputs: [{from: %s}]}\n"
            .formatted(from));
    return LocalRun.of(Files.writeString(folder.resolve("topology.yaml"), text))
        .env(Libraries.environment(Path.of(System.getProperty("conch.root"))))
        .listener(this)
        .metrics(freePort())
        .config(Map.of("conch.stop.timeout.secs", 1));
  }

  private String freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    return Integer.toString(port);
  }

  private String scrape() throws IOException {
    try (InputStream in =
        URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** The value of the sample that begins with the metric, the component and any further labels. */
  private static double value(String scrape, String metric, String component, String labels) {
    String start = "conch_%s{component=\"%s\",%stask=".formatted(metric, component, labels);
    String line = scrape.lines().filter(each -> each.startsWith(start)).findAny().orElse("");
    assertThat(line).as("%s in:%n%s", start, scrape).contains(",topology=\"chain\"} ");
    return Double.parseDouble(line.substring(line.lastIndexOf(' ')));
  }

  private static double value(String scrape, String metric, String component) {
    return value(scrape, metric, component, "");
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().dontCatchUncaughtExceptions().atMost(Duration.ofMinutes(1)).untilAsserted(assertion);
  }

  @ParameterizedTest
  @ValueSource(strings = {FILE, SPOUT})
  void onlyTheSlowBoltLooksBusyThoughTheOneBeforeItHasABacklog(String source) throws Exception {
    try (LocalRun unused = chain(source, "Quick", "Slow").build().start()) {
      eventually(
          () -> {
            String scrape = scrape();
            assertThat(value(scrape, "busy_ratio", "Slow")).isGreaterThan(0.7);
            assertThat(value(scrape, "busy_ratio", "Quick")).isBetween(1e-9, 0.3);
            assertThat(value(scrape, "busy_ratio", "sink")).isBetween(1e-9, 0.3);
            assertThat(value(scrape, "busy_seconds_total", "Slow")).isGreaterThan(1);
            assertThat(value(scrape, "backlog_tuples", "Slow")).isGreaterThan(100);
            assertThat(value(scrape, "backlog_tuples", "Quick")).isGreaterThan(100);
            assertThat(loads.get("Slow").busy()).isGreaterThan(0.7);
            assertThat(loads.get("Quick").busy()).isLessThan(0.3);
            assertThat(loads.get("source")).isEqualTo(Load.UNKNOWN);
          });
    }
    assertThatThrownBy(this::scrape).hasMessageContaining("refused");
  }

  @ParameterizedTest
  @ValueSource(strings = {SEVEN, SEVEN + ", state: true"})
  void tuplesRestartsAndAChildsOwnMetricsAreExact(String source) throws Exception {
    try (LocalRun unused = chain(source, "Counting").build().start()) {
      eventually(
          () -> {
            String scrape = scrape();
            assertThat(value(scrape, "acked_tuples_total", "source")).isEqualTo(7);
            assertThat(value(scrape, "acked_tuples_total", "Counting")).isEqualTo(7);
            assertThat(value(scrape, "emitted_tuples_total", "Counting")).isEqualTo(7);
            assertThat(value(scrape, "received_tuples_total", "sink")).isEqualTo(7);
            assertThat(value(scrape, "restarts_total", "Counting")).isEqualTo(1);
            assertThat(value(scrape, "child_counter_total", "Counting", "name=\"seen\","))
                .isEqualTo(7);
            assertThat(value(scrape, "child_gauge", "Counting", "name=\"owed\",")).isEqualTo(-7);
            assertThat(value(scrape, "child_gauge", "Counting", "name=\"a \\\"level\\\"\","))
                .isEqualTo(0.5);
          });
    }
  }

  @Test
  void aBoltWhoseEveryRecordFailsIsSeenToWait() throws Exception {
    LocalRun.FileBuilder builder = chain(SEVEN + ", state: true", "Failing");
    try (LocalRun unused = builder.config(Map.of("conch.outage.wait", true)).build().start()) {
      eventually(
          () -> {
            assertThat(value(scrape(), "waiting", "Failing", "for=\"service\",")).isEqualTo(1);
            assertThat(value(scrape(), "failed_tuples_total", "Failing")).isPositive();
            assertThat(loads.get("Failing").outage()).isEqualTo(TaskStatus.Outage.SERVICE);
          });
    }
  }

  private static final class Sleeper extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      LockSupport.parkNanos(Duration.ofMillis(400).toNanos());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  @Test
  void aPlainJavaBoltIsMeasuredToo() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt("sleeper", new Sleeper()).shuffleGrouping("words");

    try (LocalRun unused =
        LocalRun.of("chain", builder.createTopology()).metrics(freePort()).build().start()) {
      eventually(
          () -> {
            String scrape = scrape();
            assertThat(value(scrape, "busy_ratio", "sleeper")).isGreaterThan(0.7);
            assertThat(value(scrape, "backlog_tuples", "sleeper")).isGreaterThan(2);
            assertThat(value(scrape, "emitted_tuples_total", "words")).isPositive();
          });
    }
  }

  @Test
  void aPortInUseOrABadAddressIsRefused() throws Exception {
    LocalRun.FileBuilder builder = chain(FILE);
    try (ServerSocket unused = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(builder.build()::start)
          .isInstanceOf(Fault.class)
          .hasMessage("cannot serve metrics at 127.0.0.1:" + port + ": Address already in use");
    }
    for (String bad : List.of("", "0", "65536", ":80", "host", "host:", "::1:80", "a b:80")) {
      assertThatThrownBy(() -> builder.metrics(bad)).hasMessageContaining("PORT or HOST:PORT");
    }
  }
}
