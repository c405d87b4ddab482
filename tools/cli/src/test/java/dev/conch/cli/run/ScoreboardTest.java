package dev.conch.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus.Outage;
import dev.conch.local.ComponentCounts;
import dev.conch.local.RunProgress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScoreboardTest {
  private static String row(Load load, int percentRead) {
    var counts = new ComponentCounts("a", false, true, 0, 0, 0, 0, percentRead, Map.of(), load);
    return new Scoreboard()
        .live(new RunProgress(RunProgress.Phase.RUNNING, Duration.ZERO, List.of(counts)))
        .get(2);
  }

  @Test
  void aRowEndsWithItsLoadUnlessAServiceIsAway() {
    assertThat(row(new Load(0.974, 9000L, null, null), -1)).endsWith(" 97% busy, backlog 9,000");
    assertThat(row(new Load(null, null, 120_000L, null), -1)).endsWith(" lag 120,000");
    assertThat(row(new Load(0.1, 7L, null, Outage.SERVICE), -1)).endsWith(" waiting for a service");
    assertThat(row(new Load(null, null, null, Outage.STORE), 50))
        .endsWith(" waiting for its store");
  }
}
