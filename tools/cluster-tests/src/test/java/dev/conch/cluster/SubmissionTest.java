package dev.conch.cluster;

import static dev.conch.cluster.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cluster.harness.Cluster;
import dev.conch.cluster.harness.SharedCluster;
import dev.conch.cluster.harness.Shell;
import dev.conch.cluster.harness.Workers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedCluster.class)
class SubmissionTest {
  private final Cluster cluster;
  private final Shell shell;

  SubmissionTest(Cluster cluster, @TempDir Path folder) {
    this.cluster = cluster;
    shell = cluster.shell(folder);
  }

  @Test
  void workersHaveOnlyWhatStormsClientNeeds() {
    assertThat(cluster.home().workerJars().toFile().list())
        .anyMatch(jar -> jar.startsWith("storm-client"))
        .noneMatch(jar -> jar.matches(".*(conch|jackson|kafka|protobuf|snakeyaml|server).*"));
  }

  @Test
  void stormJarRunsAPackageWhoseNameIsFreeAgainAfterAKill() throws Exception {
    try (Orders orders = new Orders(cluster.broker(), "again")) {
      shell.conch(orders.command("package", "-o", "again.jar", "--var=workers=1")).ok();
      shell.stormJar(shell.folder().resolve("again.jar")).ok();
      orders.send(10);

      assertFails(shell.conch("submit", "again.jar"), "named 'again' already runs");
      assertThat(shell.conch("status").ok()).containsPattern("(?m)^again +ACTIVE");
      orders.awaitAll();

      Workers workers = cluster.workers("again");
      List<ProcessHandle> first = workers.all();
      shell.conch("kill", "again", "--wait=2").ok();
      assertThat(shell.conch(orders.command("submit", "--var=workers=1")).ok())
          .contains("Submitted again");
      // Storm's supervisor can halt if a topology is killed while it is still being downloaded.
      await("a new worker starts")
          .until(() -> workers.all().stream().anyMatch(each -> !first.contains(each)));
    } finally {
      shell.conch("kill", "again", "--wait=0");
    }
  }

  @Test
  void nimbussRefusalIsPassedOn() throws Exception {
    try (Orders orders = new Orders(cluster.broker(), "greedy")) {
      assertFails(
          shell.conch(orders.command("submit", "--var=workers=3")),
          "the topology is refused: Failed to submit topology. Topology requests more than 2");
    }
  }

  @Test
  void anUnknownTopologyIsNamed() throws Exception {
    Path noSeeds = Files.writeString(shell.folder().resolve("other.yaml"), "nimbus.seeds: []");
    assertFails(
        shell.conch("status", "absent", "--config=" + noSeeds, "--nimbus=" + Cluster.NIMBUS),
        "no topology named 'absent' runs at " + Cluster.NIMBUS);
    assertFails(shell.conch("kill", "absent"), "no topology named 'absent'");
  }

  private static void assertFails(Shell.Result result, String message) {
    assertThat(result.err()).contains(message).doesNotContain("\tat ", "Exception");
    assertThat(result.status()).isEqualTo(1);
  }
}
