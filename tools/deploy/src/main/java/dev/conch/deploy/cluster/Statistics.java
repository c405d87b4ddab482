package dev.conch.deploy.cluster;

import dev.conch.connector.Load;
import dev.conch.flow.batched.BatchedBolt;
import dev.conch.flow.batched.Coordinator;
import dev.conch.redis.RedisAddress;
import dev.conch.storm.internal.metrics.ReportedLoad;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Adds up what Nimbus has for each executor, for the user's components and streams alone. */
final class Statistics {
  /** The shortest of Storm's windows. Its length is also its name. */
  private static final int WINDOW_SECONDS = 600;

  private static final String WINDOW = Integer.toString(WINDOW_SECONDS);

  private Statistics() {}

  static TopologyOverview overview(TopologySummary summary) {
    return new TopologyOverview(
        summary.get_name(),
        summary.get_status(),
        Duration.ofSeconds(summary.get_uptime_secs()),
        summary.get_num_workers());
  }

  static TopologyStatus status(
      TopologyInfo info,
      StormTopology topology,
      Map<String, Object> settings,
      @Nullable RedisAddress trusted) {
    long workers =
        info.get_executors().stream()
            .map(executor -> new Address(executor.get_host(), executor.get_port()))
            .distinct()
            .count();
    WorkerRestarts restarts = new WorkerRestarts(info.get_errors().values());
    return new TopologyStatus(
        new TopologyOverview(
            info.get_name(),
            info.get_status(),
            Duration.ofSeconds(info.get_uptime_secs()),
            (int) workers),
        restarts.total(),
        restarts.latest(),
        CheckpointStatus.of(info.get_name(), settings, trusted),
        info.get_errors().entrySet().stream()
            .filter(errors -> !Utils.isSystemId(errors.getKey()))
            .filter(errors -> !errors.getKey().equals(Coordinator.NAME))
            .sorted(Map.Entry.comparingByKey())
            .map(
                errors ->
                    component(
                        errors.getKey(),
                        isSource(errors.getKey(), topology),
                        info,
                        new ReportedErrors(errors.getValue(), settings)))
            .toList());
  }

  /** In the batched delivery a source is a bolt that listens to the coordinator. */
  private static boolean isSource(String name, StormTopology topology) {
    Bolt bolt = topology.get_bolts().get(name);
    return bolt == null
        || bolt.get_common()
            .get_inputs()
            .containsKey(new GlobalStreamId(Coordinator.NAME, BatchedBolt.STREAM));
  }

  private static TopologyStatus.Component component(
      String name, boolean source, TopologyInfo info, ReportedErrors errors) {
    List<ExecutorSummary> executors =
        info.get_executors().stream().filter(each -> each.get_component_id().equals(name)).toList();
    List<ExecutorSummary> heard =
        executors.stream()
            .filter(each -> each.is_set_stats() && each.get_uptime_secs() > 0)
            .toList();
    return new TopologyStatus.Component(
        name,
        executors.stream()
            .map(ExecutorSummary::get_executor_info)
            .mapToInt(range -> range.get_task_end() - range.get_task_start() + 1)
            .sum(),
        rate(
            source ? List.of() : heard,
            stats ->
                recent(
                    stats.get_specific().get_bolt().get_executed(), GlobalStreamId::get_streamId)),
        rate(heard, stats -> recent(stats.get_emitted(), stream -> stream)),
        heard.isEmpty() ? null : heard.stream().mapToLong(each -> failed(each.get_stats())).sum(),
        heard.stream().map(each -> load(each, source)).reduce(Load.UNKNOWN, Load::and),
        errors.restarts(),
        errors.latest());
  }

  private static Load load(ExecutorSummary executor, boolean source) {
    ExecutorInfo tasks = executor.get_executor_info();
    Load load =
        IntStream.rangeClosed(tasks.get_task_start(), tasks.get_task_end())
            .mapToObj(task -> ReportedLoad.read(executor.get_stats(), task))
            .reduce(Load.UNKNOWN, Load::and);
    return source || load.busy() != null ? load : new Load(capacity(executor), null, null, null);
  }

  /** Storm's own measure, which suits a plain Java bolt: it does its work in {@code execute}. */
  private static double capacity(ExecutorSummary executor) {
    BoltStats stats = executor.get_stats().get_specific().get_bolt();
    Map<GlobalStreamId, Double> latencies =
        stats.get_execute_ms_avg().getOrDefault(WINDOW, Map.of());
    double millis =
        stats.get_executed().getOrDefault(WINDOW, Map.of()).entrySet().stream()
            .mapToDouble(count -> count.getValue() * latencies.getOrDefault(count.getKey(), 0.0))
            .sum();
    return Math.min(1, millis / 1000 / Math.min(WINDOW_SECONDS, executor.get_uptime_secs()));
  }

  private static long failed(ExecutorStats stats) {
    return stats.get_specific().is_set_bolt()
        ? recent(stats.get_specific().get_bolt().get_failed(), GlobalStreamId::get_streamId)
        : recent(stats.get_specific().get_spout().get_failed(), stream -> stream);
  }

  private static @Nullable Double rate(
      List<ExecutorSummary> executors, ToLongFunction<ExecutorStats> tuples) {
    if (executors.isEmpty()) {
      return null;
    }
    return executors.stream()
        .mapToDouble(
            each ->
                (double) tuples.applyAsLong(each.get_stats())
                    / Math.min(WINDOW_SECONDS, each.get_uptime_secs()))
        .sum();
  }

  private static <K> long recent(Map<String, Map<K, Long>> windows, Function<K, String> stream) {
    return windows.getOrDefault(WINDOW, Map.of()).entrySet().stream()
        .filter(count -> !Utils.isSystemId(stream.apply(count.getKey())))
        .filter(count -> !stream.apply(count.getKey()).equals(BatchedBolt.STREAM))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
