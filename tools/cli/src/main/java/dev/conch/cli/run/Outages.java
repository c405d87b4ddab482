package dev.conch.cli.run;

import dev.conch.topology.Kind;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Ends a run whose Kafka stays away. On a cluster its sources and sinks would wait for ever. */
final class Outages {
  /** A source reports that its topic is away only after some seconds. */
  private static final long NOTICE_MILLIS = 10_000;

  private final Probes probes;
  private final Duration patience;
  private final Map<Probe, Long> since = new HashMap<>();

  Outages(Probes probes, Duration patience) {
    this.probes = probes;
    this.patience = patience;
  }

  /** The time is in milliseconds. */
  void check(long now) {
    for (Probe task : probes.tasks()) {
      String trouble = task.kafkaTrouble();
      if (trouble == null) {
        since.remove(task);
      } else if (now - since.computeIfAbsent(task, unused -> now) >= patience.toMillis()) {
        probes.ledger.halt(
            Ledger.Halt.FAILED,
            task.component,
            "could not use Kafka for %d s (topology.subprocess.timeout.secs)"
                .formatted(patience.toSeconds()));
      }
    }
  }

  /** Whether a source that has read nothing in this time may yet turn out to have no topic. */
  boolean tooEarlyToTell(long runningMillis) {
    return runningMillis < NOTICE_MILLIS
        && probes.components.stream()
            .filter(component -> component.kind() instanceof Kind.KafkaRead)
            .map(component -> probes.tasksOf(component.name()))
            .anyMatch(
                tasks ->
                    tasks.stream()
                        .allMatch(task -> task.emitted.get() == 0 && task.kafkaTrouble() == null));
  }

  /** At the end of a run, what has not passed has cost messages. */
  void enterLasting() {
    probes.tasks().stream()
        .filter(task -> task.kafkaTrouble() != null)
        .map(task -> task.component)
        .distinct()
        .forEach(name -> probes.ledger.doubt(name, "could not use Kafka when the run ended"));
  }
}
