package dev.conch.bench;

import dev.conch.bench.Referee.Foul;
import dev.conch.bench.Referee.Span;
import dev.conch.process.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;

/** One contender on one workload, in a topology of a Java spout, the contender and a Java sink. */
record Trial(Bench bench, Workload workload, Contender contender, @Nullable StateStore store) {
  private static final int MAX_PENDING = 4000;
  private static final Map<String, Object> CONF =
      Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 1, Config.TOPOLOGY_MAX_SPOUT_PENDING, MAX_PENDING);

  private interface Measurement {
    double take(Referee referee) throws Foul, InterruptedException;
  }

  /** Outputs per second or, for a recovery, seconds. */
  double score() throws Exception {
    return switch (workload.role) {
      case BOLT, SPOUT, COUNTER ->
          run(Span.ALL, referee -> referee.time(bench.warmup(), bench.measure()));
      case KILLED_CHILD -> run(Span.ALL, this::timeRespawn);
      case NEW_TASK -> timeReload();
    };
  }

  private double timeRespawn(Referee referee) throws Foul, InterruptedException {
    referee.awaitStart();
    referee.watch(bench.warmup());
    List<ProcessHandle> children = ProcessHandle.current().children().filter(this::plays).toList();
    if (children.size() != 1) {
      throw new Foul("found " + children.size() + " children to kill");
    }
    long start = System.nanoTime();
    children.get(0).destroyForcibly();
    // No more than this can have been on their way from the old child.
    referee.awaitMore(MAX_PENDING + 1);
    return recovered(start, referee);
  }

  private boolean plays(ProcessHandle process) {
    List<String> words = Arrays.asList(process.info().arguments().orElse(new String[0]));
    String script = Objects.requireNonNull(contender.client).script;
    return words.contains(workload.toString())
        && words.stream().anyMatch(word -> word.endsWith(script));
  }

  /** A first run fills the store and counts one word. The second must count on from there. */
  private double timeReload() throws Exception {
    run(
        new Span(0, 1),
        referee -> {
          referee.awaitStart();
          return 0;
        });
    long start = System.nanoTime();
    return run(
        new Span(1, Long.MAX_VALUE),
        referee -> {
          referee.awaitStart();
          return recovered(start, referee);
        });
  }

  /** The seconds since the start, provided that the counts go on rightly. */
  private double recovered(long start, Referee referee) throws Foul, InterruptedException {
    double seconds = (System.nanoTime() - start) / 1e9;
    referee.awaitMore(MAX_PENDING);
    referee.watch(Duration.ZERO);
    return seconds;
  }

  private double run(Span span, Measurement measurement) throws Exception {
    try (Referee referee = Referee.open(workload, span);
        AutoCloseable unusedRun =
            bench
                .storm()
                .start("bench", CONF, topology(referee), fatal -> referee.foul(fatal.toString()))) {
      return measurement.take(referee);
    }
  }

  private StormTopology topology(Referee referee) throws IOException, InterruptedException {
    TopologyBuilder builder = new TopologyBuilder();
    if (workload.role == Workload.Role.SPOUT) {
      builder.setSpout("contender", spout(referee));
    } else {
      builder.setSpout("source", new JavaComponents.Source(workload, referee));
      BoltDeclarer bolt = builder.setBolt("contender", bolt());
      if (workload.counts()) {
        bolt.fieldsGrouping("source", new Fields(Workload.FIELD));
      } else {
        bolt.shuffleGrouping("source");
      }
    }
    BoltDeclarer sink = builder.setBolt("sink", new JavaComponents.Sink(referee));
    if (workload.isTyped()) {
      // Hashing so large a value would cost more than carrying it.
      sink.globalGrouping("contender");
    } else {
      sink.fieldsGrouping("contender", new Fields(Workload.FIELD));
    }
    return builder.createTopology();
  }

  private IRichSpout spout(Referee referee) throws IOException, InterruptedException {
    return contender.host == null || contender.client == null
        ? new JavaComponents.Source(workload, referee)
        : ChildComponents.spout(
            contender.host,
            bench.clients().child(contender.client, contender.host, workload),
            workload);
  }

  private IRichBolt bolt() throws IOException, InterruptedException {
    return contender.host == null || contender.client == null
        ? new JavaComponents.Work(workload)
        : ChildComponents.bolt(
            contender.host,
            bench.clients().child(contender.client, contender.host, workload),
            workload,
            store);
  }
}
