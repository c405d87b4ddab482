package dev.conch.storm;

import static dev.conch.storm.Probe.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.Counter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacklogTest {
  @Test
  void aBacklogLongerThanTheMessageTimeoutIsNotReplayedEvenThroughACrash(@TempDir Path folder)
      throws Exception {
    List<String> words =
        IntStream.range(0, 900).mapToObj(i -> i == 300 ? "crash" : "word " + i).toList();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("backlog-feed", new Probe.Feed("word", words));
    builder
        .setBolt(
            "backlog",
            ConchBolt.builder(
                    "python3", Components.script("slow.py"), folder.resolve("crashed").toString())
                .env(Components.ENV)
                .build())
        .shuffleGrouping("backlog-feed");
    // Most of the backlog starts out in Storm's own queue, behind the small window.
    Map<String, Object> conf =
        Map.of(
            "conch.window",
            16,
            Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS,
            6,
            Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS,
            true);

    try (var unused = Cluster.submit("backlog", conf, builder)) {
      Probe feed = Probe.of("backlog-feed");
      eventually(() -> assertThat(feed.acks.size() + feed.fails.size()).isEqualTo(words.size()));
      assertThat(feed.fails).isEmpty();
      assertThat(Probe.of("backlog").metric("conch-restarts", Counter.class).getCount())
          .isEqualTo(1);
    }
  }
}
