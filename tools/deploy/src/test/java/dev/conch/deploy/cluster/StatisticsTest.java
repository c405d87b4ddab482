package dev.conch.deploy.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Fault;
import dev.conch.connector.Load;
import dev.conch.connector.internal.StoredError;
import dev.conch.deploy.cluster.TopologyStatus.Component;
import dev.conch.deploy.cluster.TopologyStatus.Failure;
import dev.conch.deploy.cluster.TopologyStatus.Restarts;
import dev.conch.flow.batched.BatchedBolt;
import dev.conch.flow.batched.Coordinator;
import dev.conch.topology.internal.packed.PackedTopology;
import dev.conch.topology.internal.packed.WorkerRestart;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.storm.cluster.ClusterUtils;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSpecificStats;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.NullStruct;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class StatisticsTest {
  private static final Map<String, Object> SETTINGS = Utils.readDefaultConfig();

  private static ErrorInfo error(int time, String host, int task, int restarts, String text) {
    Fault fault =
        new Fault(
            Fault.Kind.CRASH,
            text,
            new Fault.OfChild("task " + task, "python3 bolt.py", "", "", restarts, false));
    ErrorInfo error = new ErrorInfo(ClusterUtils.stringifyError(fault), time);
    error.set_host(host);
    error.set_port(6700);
    return error;
  }

  private static ErrorInfo workerRestart(int time, String host, int count) {
    ErrorInfo error =
        new ErrorInfo(ClusterUtils.stringifyError(new WorkerRestart(count, Path.of("logs"))), time);
    error.set_host(host);
    error.set_port(6701);
    return error;
  }

  private static Restarts restarts(List<ErrorInfo> errors) {
    return new ReportedErrors(errors, SETTINGS).restarts();
  }

  private static List<ErrorInfo> crashes(int count, int secondsApart) {
    return IntStream.range(0, count)
        .mapToObj(i -> error(i * secondsApart, "a", 1, 20 + i, "crash"))
        .toList();
  }

  @Test
  void restartsAreTheSumOfEachTasksHighestCountInEachWorker() {
    assertThat(
            restarts(
                List.of(
                    error(9, "a", 1, 2, "crash"),
                    error(1, "a", 1, 1, "crash"),
                    error(2, "a", 2, 1, "crash"),
                    error(3, "b", 1, 4, "crash"))))
        .isEqualTo(new Restarts(7, true));
  }

  @Test
  void theCountIsOnlyALowerBoundIfStormMayHaveDroppedAnError() {
    assertThat(restarts(crashes(9, 3))).isEqualTo(new Restarts(28, true));
    assertThat(restarts(crashes(10, 3))).as("trimmed").isEqualTo(new Restarts(29, false));
    assertThat(restarts(crashes(5, 2))).as("throttled").isEqualTo(new Restarts(24, false));
  }

  @Test
  void aChildsOwnTextIsNoCount() {
    assertThat(restarts(List.of(error(1, "a", 1, 0, StoredError.write("x", "task 1", 9)))))
        .isEqualTo(new Restarts(0, true));
  }

  @Test
  void anyTextIsReadBackWithItsCountAndHasNoneByItself() {
    List<String> parts = List.of("\n", "{", "}", "\"", "x", "é", "\n{}", "\nnull", "\n{\"pid\":1}");
    Random random = new Random(1);
    for (int restarts = 0; restarts < 500; restarts++) {
      String text =
          random.ints(random.nextInt(8), 0, parts.size()).mapToObj(parts::get).collect(joining());
      StoredError counted = StoredError.read(StoredError.write(text, text, restarts) + "\n");

      assertThat(counted.text()).isEqualTo(text.stripTrailing());
      assertThat(counted.restarts()).isEqualTo(restarts);
      assertThat(StoredError.read(text)).isEqualTo(new StoredError(text.stripTrailing(), null));
    }
  }

  /** A bolt's executor that took in 1,200 tuples, sent on 6,000 and failed 20. */
  private static ExecutorSummary executor(String component, int task, int uptime) {
    GlobalStreamId batches = new GlobalStreamId("lines", BatchedBolt.STREAM);
    GlobalStreamId lines = new GlobalStreamId("lines", "Line");
    GlobalStreamId ticks = new GlobalStreamId("__system", "__tick");
    BoltStats bolt =
        new BoltStats(
            Map.of(),
            Map.of("600", Map.of(lines, 20L)),
            Map.of(),
            Map.of(
                "600",
                Map.of(lines, 1200L, ticks, 60L, batches, 40L),
                ":all-time",
                Map.of(lines, 9999L)),
            Map.of("600", Map.of(lines, 50.0)));
    ExecutorSummary summary =
        new ExecutorSummary(new ExecutorInfo(task, task + 1), component, "a", 6700, uptime);
    summary.set_stats(
        new ExecutorStats(
            Map.of("600", Map.of("Word", 6000L, "__ack_ack", 1200L, BatchedBolt.STREAM, 80L)),
            Map.of(),
            ExecutorSpecificStats.bolt(bolt),
            20));
    return summary;
  }

  private static TopologyStatus status() {
    return Statistics.status(
        new TopologyInfo(
            "words-1-1",
            "words\u001b[2J",
            3725,
            List.of(
                executor("split", 1, 3600),
                executor("split", 3, 100),
                new ExecutorSummary(new ExecutorInfo(5, 5), "lines", "a", 6701, 0)),
            "ACTIVE",
            Map.of(
                "__acker",
                    List.of(
                        workerRestart(10, "a", 1),
                        workerRestart(90, "a", 2),
                        workerRestart(50, "b", 1)),
                "lines", List.of(workerRestart(5, "a", 1)),
                "split", List.of(error(35, "a", 1, 1, "died\n\u001b[31m\u009b\u202ered")))),
        new StormTopology(Map.of(), Map.of("split", reading("lines", "Line")), Map.of()),
        SETTINGS,
        null);
  }

  private static Bolt reading(String component, String stream) {
    Bolt bolt = new Bolt();
    bolt.set_common(
        new ComponentCommon(
            Map.of(new GlobalStreamId(component, stream), Grouping.all(new NullStruct())),
            Map.of()));
    return bolt;
  }

  @Test
  void aBatchedSourceHasNoInputAndItsCoordinatorIsNotShown() {
    TopologyInfo info =
        new TopologyInfo(
            "words-1-1",
            "words",
            100,
            List.of(executor("lines", 1, 100), executor(Coordinator.NAME, 3, 100)),
            "ACTIVE",
            Map.of("lines", List.of(), Coordinator.NAME, List.of()));
    Map<String, Bolt> bolts = Map.of("lines", reading(Coordinator.NAME, BatchedBolt.STREAM));

    assertThat(
            Statistics.status(info, new StormTopology(Map.of(), bolts, Map.of()), SETTINGS, null)
                .components())
        .containsExactly(
            new Component("lines", 2, null, 60.0, 20L, Load.UNKNOWN, new Restarts(0, true), null));
  }

  @Test
  void aStoreThatCannotBeAskedIsAProblemOfItsOwnLine() {
    assertThat(
            CheckpointStatus.of("words", Map.of(PackedTopology.CHECKPOINT_STORE, "nonsense"), null)
                .problem())
        .startsWith("the store's address must be");
  }

  @Test
  void ratesCoverEachExecutorsWindowAndErrorsComeWithoutTheirCounts() {
    assertThat(status())
        .isEqualTo(
            new TopologyStatus(
                new TopologyOverview("words\u001b[2J", "ACTIVE", Duration.ofSeconds(3725), 2),
                new Restarts(3, true),
                new Failure(
                    Instant.ofEpochSecond(90),
                    new Address("a", 6701),
                    "restart 2 of this worker; its log is in logs"),
                null,
                List.of(
                    new Component(
                        "lines", 1, null, null, null, Load.UNKNOWN, new Restarts(0, true), null),
                    new Component(
                        "split",
                        4,
                        14.0,
                        70.0,
                        40L,
                        // With no load reported, the capacity of the busier executor stands in.
                        new Load(1200 * 0.05 / 100, null, null, null),
                        new Restarts(1, true),
                        new Failure(
                            Instant.ofEpochSecond(35),
                            new Address("a", 6700),
                            "task 1 (python3 bolt.py): died\n\u001b[31m\u009b\u202ered")))));
  }
}
