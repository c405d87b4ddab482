package dev.conch.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** Runs trials, one topology at a time: a Java spout, the contender, a Java sink. */
public record Bench(Storm storm, Clients clients, Duration warmup, Duration measure) {
  private static final Map<String, Object> CONF =
      Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 1, Config.TOPOLOGY_MAX_SPOUT_PENDING, 4000);

  /** On two busy cores the compiler needs about fifteen seconds. */
  private static final int JVM_WARMUP_TRIALS = 4;

  /** Runs a topology in this JVM until the result is closed. */
  public interface Storm {
    AutoCloseable start(
        String name, Map<String, Object> conf, StormTopology topology, Consumer<Throwable> onFatal);
  }

  /** Rounds are interleaved, so that a slow spell of the machine falls on every contender alike. */
  public Results run(
      Collection<Workload> workloads,
      Collection<Contender> contenders,
      int rounds,
      Consumer<String> progress)
      throws Exception {
    // Whoever went first would otherwise pay for compiling Storm's own code.
    for (int i = 0; i < JVM_WARMUP_TRIALS; i++) {
      trial(List.copyOf(workloads).get(i % workloads.size()), Contender.JAVA, new Results());
    }
    Results results = new Results();
    for (int round = 1; round <= rounds; round++) {
      for (Workload workload : workloads) {
        for (Contender contender : contenders) {
          if (!contender.takesPartIn(workload)) {
            continue;
          }
          String outcome = trial(workload, contender, results);
          progress.accept(
              "round %d of %d: %s, %s: %s".formatted(round, rounds, workload, contender, outcome));
        }
      }
    }
    return results;
  }

  private String trial(Workload workload, Contender contender, Results results) throws Exception {
    try (Referee referee = Referee.open(workload);
        AutoCloseable unusedRun =
            storm.start(
                "bench",
                CONF,
                topology(workload, contender, referee),
                fatal -> referee.foul(fatal.toString()))) {
      double rate = referee.time(warmup, measure);
      results.score(workload, contender, rate);
      return String.format(Locale.ROOT, "%,.0f tuples/s", rate);
    } catch (Referee.Foul foul) {
      results.disqualify(workload, contender, String.valueOf(foul.getMessage()));
      return "failed: " + foul.getMessage();
    }
  }

  private StormTopology topology(Workload workload, Contender contender, Referee referee)
      throws IOException, InterruptedException {
    TopologyBuilder builder = new TopologyBuilder();
    if (workload.role == Workload.Role.SPOUT) {
      builder.setSpout("contender", spout(workload, contender, referee));
    } else {
      builder.setSpout("source", new JavaComponents.Source(workload, referee));
      builder.setBolt("contender", bolt(workload, contender)).shuffleGrouping("source");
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

  private IRichSpout spout(Workload workload, Contender contender, Referee referee)
      throws IOException, InterruptedException {
    return contender.host == null || contender.client == null
        ? new JavaComponents.Source(workload, referee)
        : ChildComponents.spout(
            contender.host, clients.child(contender.client, contender.host, workload), workload);
  }

  private IRichBolt bolt(Workload workload, Contender contender)
      throws IOException, InterruptedException {
    return contender.host == null || contender.client == null
        ? new JavaComponents.Work(workload)
        : ChildComponents.bolt(
            contender.host, clients.child(contender.client, contender.host, workload), workload);
  }
}
