package dev.conch.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** What the tests of source and sink share. */
final class Fixtures {
  private Fixtures() {}

  static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .dontCatchUncaughtExceptions()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(50))
        .untilAsserted(assertion);
  }

  /** A busy machine can keep a broker silent for so long that this is rightly reported. */
  static boolean isAboutSlowness(String error) {
    return error.endsWith("no answer from the brokers; still trying");
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }

  /** The context of one of a component's tasks, whose stream has these fields. */
  static TopologyContext context(int task, int tasks, List<String> fields) {
    return new TopologyContext(
        null,
        Map.of("storm.cluster.mode", "distributed"),
        Map.of(task, "component"),
        Map.of("component", IntStream.range(0, tasks).boxed().toList()),
        Map.of("component", Map.of("default", new Fields(fields))),
        null,
        "topology",
        null,
        null,
        task,
        0,
        List.of(task),
        null,
        null,
        null,
        null,
        null,
        null);
  }
}
