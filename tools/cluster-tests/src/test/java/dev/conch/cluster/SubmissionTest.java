package dev.conch.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cluster.harness.Cluster;
import dev.conch.cluster.harness.SharedCluster;
import dev.conch.cluster.harness.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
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

      shell.conch("submit", "again.jar").fails("named 'again' already runs");
      assertThat(shell.conch("status").ok()).containsPattern("(?m)^again +ACTIVE");
      orders.awaitAll();

      shell.conch("kill", "again", "--wait=2").ok();
      assertThat(shell.conch(orders.command("submit", "--var=workers=1")).ok())
          .contains("Submitted again", "Every task runs");
    } finally {
      shell.conch("kill", "again", "--wait=0");
    }
  }

  @Test
  void nimbussRefusalIsPassedOn() throws Exception {
    try (Orders orders = new Orders(cluster.broker(), "greedy")) {
      shell
          .conch(orders.command("submit", "--var=workers=3"))
          .fails(
              "the topology is refused: Failed to submit topology. Topology requests more than 2");
    }
  }

  @Test
  void anUnknownTopologyIsNamed() throws Exception {
    Path noSeeds = Files.writeString(shell.folder().resolve("other.yaml"), "nimbus.seeds: []");
    shell
        .conch("status", "absent", "--config=" + noSeeds, "--nimbus=" + Cluster.NIMBUS)
        .fails("no topology named 'absent' runs at " + Cluster.NIMBUS);
    shell.conch("kill", "absent").fails("no topology named 'absent'");
  }

  @Test
  void aWorkerWithAnotherPythonSaysSo() throws Exception {
    try {
      shell
          .conch(
              "submit",
              Cluster.project("relay"),
              "--var=folder=" + shell.folder(),
              "--python-version=3.2")
          .fails("keeps dying", "the jar is for --python-version 3.2, and this machine has 3.");
    } finally {
      shell.conch("kill", "relay", "--wait=0");
    }
  }
}
