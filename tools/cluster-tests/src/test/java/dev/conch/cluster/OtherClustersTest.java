package dev.conch.cluster;

import static dev.conch.cluster.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cluster.harness.Cluster;
import dev.conch.cluster.harness.Shell;
import dev.conch.cluster.harness.StormHome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The smallest job, on older Storms that are set up as people's are. */
class OtherClustersTest {
  private static final String FILE = Cluster.project("tides");

  @TempDir Path folder;

  @Test
  void storm24WithAReadOnlyCodeFolder() throws Exception {
    StormHome home = StormHome.create("2.4.0", 1);
    // `submit` must not have to wait for the workers' statistics.
    home.set("executor.metrics.frequency.secs", "3600");
    home.mountCodeReadOnlyInWorkers();
    try (Cluster cluster = new Cluster(home)) {
      runTheJob(cluster);
      try (Stream<Path> files = Files.walk(home.code())) {
        assertThat(files.map(file -> file.getFileName().toString()))
            .contains("double.py")
            .doesNotContain("seen");
      }
    }
  }

  @Test
  void storm26WithTheResourceAwareSchedulerThatCallsItselfStorm3() throws Exception {
    StormHome home = StormHome.create("2.6.4", 2);
    home.set("storm.scheduler", "org.apache.storm.scheduler.resource.ResourceAwareScheduler");
    Files.writeString(home.conf().resolve("storm-client-version-info.properties"), "version=3.0.0");
    try (Cluster cluster = new Cluster(home)) {
      Shell shell = cluster.shell(folder);
      shell
          .conch("submit", FILE, "--var=output=/dev/null", "--var=memory=5000", "--var=heap=6000")
          .fails("no worker, with 2 of 2 slots free", "Not enough resources");
      runTheJob(cluster);
    }
  }

  private void runTheJob(Cluster cluster) throws Exception {
    Path output = folder.resolve("doubled.jsonl");
    Shell shell = cluster.shell(folder);
    shell.conch("submit", "--replace", FILE, "--var=output=" + output).ok();
    assertThat(cluster.workers("tides").all()).hasSize(2);
    assertThat(cluster.workers("tides").children("double.py")).hasSize(2);
    await("both tasks' results are written")
        .untilAsserted(
            () ->
                assertThat(Files.readAllLines(output))
                    .hasSize(2)
                    .allMatch(line -> line.contains("06:12:00.25") && line.contains("2.50")));
    assertThat(shell.status("tides").required("workerRestarts").asInt()).isZero();
  }
}
