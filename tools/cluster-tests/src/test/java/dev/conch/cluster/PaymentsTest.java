package dev.conch.cluster;

import static dev.conch.cluster.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cluster.harness.Cluster;
import dev.conch.cluster.harness.SharedCluster;
import dev.conch.cluster.harness.Shell;
import dev.conch.cluster.harness.Workers;
import dev.conch.kafka.PaymentTopics;
import dev.conch.redis.RedisServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedCluster.class)
class PaymentsTest {
  private static final String NAME = "payments";
  private static final String FILE =
      Cluster.ROOT.resolve("examples/payments/topology.yaml").toString();

  @Test
  void theExampleGivesTheSameWindowsThroughAKilledWorker(Cluster cluster, @TempDir Path folder)
      throws Exception {
    PaymentTopics topics = new PaymentTopics(cluster.broker(), "example");
    Shell shell = cluster.shell(folder);
    Workers workers = cluster.workers(NAME);
    try (RedisServer redis =
        RedisServer.start(folder.resolve("redis"), "--requirepass", Cluster.STORE_PASSWORD)) {
      String store = "--var=store=" + redis.url();
      List<String> submit = new ArrayList<>(List.of("submit", FILE, store));
      topics.vars().forEach((name, value) -> submit.add("--var=" + name + "=" + value));
      shell.conch(submit.toArray(String[]::new)).ok();
      try {
        topics.send(0);
        await("a checkpoint has open windows")
            .until(() -> cluster.broker().committed(NAME + ".payments") > 0);
        topics.send(1);
        await("the second wave is being reported").until(() -> topics.hasReported(1));
        workers.all().forEach(ProcessHandle::destroyForcibly);
        topics.send(2);
        topics.send(3);

        // What was written after the last checkpoint is written again.
        Set<String> expected = topics.expected();
        await("every report is out")
            .until(
                () -> new HashSet<>(topics.reports("example-reports")).size() >= expected.size());
        assertThat(new HashSet<>(topics.reports("example-reports"))).isEqualTo(expected);
        assertThat(shell.status(FILE, store).at("/checkpoints/recoveries").asInt()).isPositive();
      } finally {
        shell.conch("kill", NAME, "--wait=0");
        await("the workers end").until(() -> workers.all().isEmpty());
      }
    }
  }
}
