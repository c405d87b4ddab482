package dev.conch.storm.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus.Outage;
import java.util.List;
import java.util.Random;
import org.apache.storm.stats.BoltExecutorStats;
import org.junit.jupiter.api.Test;

class ReportedLoadTest {
  @Test
  void eachOfAnExecutorsTasksIsReadAsItLastReported() {
    BoltExecutorStats stats = new BoltExecutorStats(20, 20);
    List<ReportedLoad> tasks = List.of(new ReportedLoad(stats, 0), new ReportedLoad(stats, 1));
    Load[] last = {Load.UNKNOWN, Load.UNKNOWN};
    List<Outage> outages = List.of(Outage.values());
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      int task = random.nextInt(2);
      last[task] =
          new Load(
              random.nextBoolean() ? null : random.nextInt(1001) / 1000.0,
              random.nextBoolean() ? null : random.nextLong(3),
              random.nextBoolean() ? null : random.nextLong(1L << 50),
              random.nextBoolean() ? null : outages.get(round % outages.size()));
      tasks.get(task).report(last[task]);

      assertThat(ReportedLoad.read(stats.renderStats(), 0)).isEqualTo(last[0]);
      assertThat(ReportedLoad.read(stats.renderStats(), 1)).isEqualTo(last[1]);
    }
    stats.cleanupStats();
  }
}
