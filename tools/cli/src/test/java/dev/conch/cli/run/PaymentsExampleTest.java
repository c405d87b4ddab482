package dev.conch.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.conch.cli.ConchProcess;
import dev.conch.cli.ConchProcess.Result;
import dev.conch.deploy.Installation;
import dev.conch.kafka.Broker;
import dev.conch.kafka.PaymentTopics;
import dev.conch.local.LocalRun;
import dev.conch.local.RunResult;
import dev.conch.redis.RedisAddress;
import dev.conch.redis.RedisServer;
import dev.conch.redis.internal.StoredState;
import dev.conch.topology.internal.wiring.Libraries;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(180)
class PaymentsExampleTest {
  private static final Path EXAMPLE = Installation.root().resolve("examples/payments");
  private static final Path TOPOLOGY = EXAMPLE.resolve("topology.yaml");

  @TempDir Path folder;
  private PaymentTopics topics;

  @Test
  void itsSampleGivesTheLinesOfItsPage() throws Exception {
    Result result = ConchProcess.run(folder, "run", TOPOLOGY.toString());

    assertThat(result.status()).as(result.err()).isZero();
    List<String> shown =
        Files.readAllLines(EXAMPLE.resolve("README.md")).stream()
            .filter(line -> line.startsWith("    {"))
            .map(String::strip)
            .toList();
    assertThat(shown).hasSize(3);
    assertThat(result.out().lines()).hasSize(10).containsAll(shown);
  }

  @Test
  void reportsOnTopicsAsTheyFillAndTheSameFromTheirBacklog() throws Exception {
    topics = new PaymentTopics(Broker.shared(), "live");
    Broker.shared().createTopic("backlog-reports", 1);
    try (LocalRun run = start(Map.of())) {
      for (int wave = 0; wave < PaymentTopics.WAVES; wave++) {
        topics.send(wave);
        awaitWave(wave);
      }
      assertThat(finish(run, "live-reports"))
          .containsExactlyInAnyOrderElementsOf(topics.expected());
    }
    try (LocalRun run = start(Map.of("output-topic", "backlog-reports"))) {
      assertThat(finish(run, "backlog-reports"))
          .containsExactlyInAnyOrderElementsOf(topics.expected());
    }
  }

  @Test
  void reportsTheSameThroughARunThatIsAbortedAndResumed() throws Exception {
    topics = new PaymentTopics(Broker.shared(), "resumed");
    try (RedisServer redis = RedisServer.start(folder.resolve("redis"))) {
      topics.send(0);
      try (LocalRun run = start(Map.of("store", redis.url()))) {
        awaitWave(0);
        awaitCheckpoint(redis);
        topics.send(1);
        awaitWave(1);
        run.abort();
      }
      topics.send(2);
      topics.send(3);
      try (LocalRun run = start(Map.of("store", redis.url(), "tasks", "3"))) {
        // What was written after the last checkpoint is written again.
        assertThat(new HashSet<>(finish(run, "resumed-reports"))).isEqualTo(topics.expected());
        assertThat(run.await().counts("payments").emitted()).isLessThan(PaymentTopics.PAYMENTS);
      }
    }
  }

  /** The second checkpoint to end from now on was also begun after now. */
  private static void awaitCheckpoint(RedisServer redis) {
    try (StoredState store = new StoredState(RedisAddress.parse(redis.url()), "payments")) {
      for (int i = 0; i < 2; i++) {
        long since = System.nanoTime();
        patiently()
            .until(
                () -> {
                  long waited = System.nanoTime() - since;
                  return store.history().age().toNanos() < waited;
                });
      }
    }
  }

  private LocalRun start(Map<String, String> vars) throws Exception {
    return LocalRun.of(TOPOLOGY)
        .env(Libraries.environment(Installation.root()))
        .vars(topics.vars())
        .vars(vars)
        .useStore(vars.containsKey("store"))
        .build()
        .start();
  }

  private void awaitWave(int wave) {
    patiently().until(() -> topics.hasReported(wave));
  }

  /** Stops the run once it has written as many reports as are due. */
  private List<String> finish(LocalRun run, String topic) throws Exception {
    int due = topics.expected().size();
    patiently().until(() -> new HashSet<>(topics.reports(topic)).size() >= due);
    run.stop();
    RunResult result = run.await();
    assertThat(result.reasons()).isEmpty();
    return topics.reports(topic);
  }

  private static ConditionFactory patiently() {
    return await().atMost(Duration.ofSeconds(60));
  }
}
