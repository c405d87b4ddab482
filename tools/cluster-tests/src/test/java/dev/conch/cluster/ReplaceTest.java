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

/** {@code submit --replace} in the per-tuple delivery. {@link LedgerTest} has the batched one. */
@ExtendWith(SharedCluster.class)
class ReplaceTest {
  private static final String FILE = Cluster.project("relay");

  @Test
  void aRefusalKeepsTheOldTopologyAndAReplacementLosesNothing(Cluster cluster, @TempDir Path folder)
      throws Exception {
    Shell shell = cluster.shell(folder);
    Workers workers = cluster.workers("relay");
    String files = "--var=folder=" + folder;
    try {
      assertThat(shell.conch("submit", "--replace", FILE, files).ok())
          .contains("per-tuple delivery", "Every task runs")
          .doesNotContain("Killed");
      assertThat(workers.children("slow.py")).hasSize(1);
      List<ProcessHandle> old = workers.all();

      shell
          .conch("submit", "--replace", FILE, files, "--var=workers=3")
          .fails("asks for 3 workers");
      assertThat(shell.conch("status").ok())
          .containsPattern("relay +ACTIVE")
          .doesNotContain("relay-");
      assertThat(workers.all()).isEqualTo(old);

      assertThat(shell.conch("submit", "--replace", FILE, files).ok()).contains("Killed relay");
      await("the old worker ends").until(() -> old.stream().noneMatch(ProcessHandle::isAlive));
      shell.conch("kill", "relay").ok();

      List<String> issued = Files.readAllLines(folder.resolve("issued"));
      assertThat(issued.stream().map(ticket -> ticket.split(" ", 2)[0]).distinct()).hasSize(2);
      assertThat(Files.readAllLines(folder.resolve("served"))).isEqualTo(issued);
    } finally {
      shell.conch("kill", "relay", "--wait=0");
    }
  }
}
