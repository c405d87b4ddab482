package dev.conch.metrics;

import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus;
import dev.conch.storm.internal.metrics.ChildMetrics;
import dev.conch.storm.internal.metrics.TaskMeter;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the meters of a topology's tasks, at each scrape. */
record TaskCollector(String topology, String topologyId) implements MultiCollector {
  private enum Family {
    BUSY_RATIO(false, "The share of the last ten seconds that the bolt spent at work."),
    BUSY_SECONDS(true, "The time that the bolt has spent at work."),
    BACKLOG_TUPLES(false, "Tuples that have reached the bolt, and are not worked through."),
    LAG_RECORDS(false, "Records in the source's partitions that it has yet to read."),
    WAITING(false, "1 while the task waits for this service."),
    RECEIVED_TUPLES(true, "Tuples that have reached the bolt."),
    EMITTED_TUPLES(true, "Tuples that the task has emitted."),
    ACKED_TUPLES(true, "Inputs that a bolt has acked, or a source's records that are done."),
    FAILED_TUPLES(true, "Failures of a bolt's inputs, or of a source's records."),
    RESTARTS(true, "Children started after the first."),
    CHILD_COUNTER(true, "A counter that the child reports."),
    CHILD_GAUGE(false, "A gauge that the child reports.");

    final boolean isCounter;
    final String help;

    Family(boolean isCounter, String help) {
      this.isCounter = isCounter;
      this.help = help;
    }
  }

  /** The values of one scrape. */
  private static final class Samples {
    private final Map<Family, Map<Labels, Double>> families = new HashMap<>();

    void add(Family family, Labels labels, @Nullable Number value) {
      if (value != null) {
        families.computeIfAbsent(family, key -> new HashMap<>()).put(labels, value.doubleValue());
      }
    }

    MetricSnapshots snapshots() {
      MetricSnapshots.Builder all = MetricSnapshots.builder();
      families.forEach(
          (family, values) -> {
            String name = "conch_" + lowerCase(family);
            if (family.isCounter) {
              var counter = CounterSnapshot.builder().name(name).help(family.help);
              values.forEach(
                  (labels, value) ->
                      counter.dataPoint(
                          new CounterSnapshot.CounterDataPointSnapshot(value, labels, null, 0)));
              all.metricSnapshot(counter.build());
            } else {
              var gauge = GaugeSnapshot.builder().name(name).help(family.help);
              values.forEach(
                  (labels, value) ->
                      gauge.dataPoint(
                          new GaugeSnapshot.GaugeDataPointSnapshot(value, labels, null)));
              all.metricSnapshot(gauge.build());
            }
          });
      return all.build();
    }
  }

  @Override
  public MetricSnapshots collect() {
    Samples samples = new Samples();
    for (TaskMeter meter : TaskMeter.all(topologyId)) {
      Labels task =
          Labels.of(
              "topology", topology,
              "component", meter.context.getThisComponentId(),
              "task", Integer.toString(meter.context.getThisTaskId()));
      addTask(samples, task, meter);
      ChildMetrics child = meter.child();
      if (child != null) {
        addChild(samples, task, child);
      }
    }
    return samples.snapshots();
  }

  private static void addTask(Samples samples, Labels task, TaskMeter meter) {
    Load load = meter.load();
    if (load.busy() != null) {
      samples.add(Family.BUSY_RATIO, task, load.busy());
      samples.add(Family.BUSY_SECONDS, task, meter.busy.seconds());
      samples.add(Family.RECEIVED_TUPLES, task, meter.tuples.received);
    }
    samples.add(Family.BACKLOG_TUPLES, task, load.backlog());
    samples.add(Family.LAG_RECORDS, task, load.lag());
    for (TaskStatus.Outage outage : TaskStatus.Outage.values()) {
      samples.add(
          Family.WAITING, task.add("for", lowerCase(outage)), outage == load.outage() ? 1 : 0);
    }
    samples.add(Family.EMITTED_TUPLES, task, meter.tuples.emitted);
    samples.add(Family.ACKED_TUPLES, task, meter.tuples.acked);
    samples.add(Family.FAILED_TUPLES, task, meter.tuples.failed);
  }

  /** A child's names are labels, since they can be any text. */
  private static void addChild(Samples samples, Labels task, ChildMetrics child) {
    samples.add(Family.RESTARTS, task, child.restarts());
    // Prometheus's client refuses a whole scrape for one counter below zero.
    child
        .counters()
        .forEach(
            (name, count) ->
                samples.add(
                    count < 0 ? Family.CHILD_GAUGE : Family.CHILD_COUNTER,
                    task.add("name", name),
                    count));
    child
        .gauges()
        .forEach((name, level) -> samples.add(Family.CHILD_GAUGE, task.add("name", name), level));
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
