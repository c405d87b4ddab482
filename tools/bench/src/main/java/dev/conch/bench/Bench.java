package dev.conch.bench;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.generated.StormTopology;

/** Runs trials, one topology at a time. */
public record Bench(Storm storm, Clients clients, Duration warmup, Duration measure) {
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
    List<Workload> rated = workloads.stream().filter(Contender.JAVA::takesPartIn).toList();
    // Whoever went first would otherwise pay for compiling Storm's own code.
    for (int i = 0; i < JVM_WARMUP_TRIALS && !rated.isEmpty(); i++) {
      trial(rated.get(i % rated.size()), Contender.JAVA, new Results());
    }
    Results results = new Results();
    for (int round = 1; round <= rounds; round++) {
      for (Workload workload : workloads) {
        for (Contender contender : contenders) {
          if (!contender.takesPartIn(workload)) {
            continue;
          }
          if (contender.needsRedis() && !OwnRedis.isInstalled()) {
            results.skip(workload, contender, "skipped, because redis-server is not installed");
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
    try (OwnRedis redis = contender.needsRedis() ? new OwnRedis() : null) {
      double score =
          new Trial(this, workload, contender, redis == null ? null : redis.store()).score();
      results.score(workload, contender, score);
      return String.format(Locale.ROOT, workload.isRecovery() ? "%.1f s" : "%,.0f tuples/s", score);
    } catch (Referee.Foul foul) {
      results.disqualify(workload, contender, String.valueOf(foul.getMessage()));
      return "failed: " + foul.getMessage();
    }
  }
}
