package dev.conch.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus.Outage;
import dev.conch.deploy.cluster.Address;
import dev.conch.deploy.cluster.CheckpointStatus;
import dev.conch.deploy.cluster.TopologyOverview;
import dev.conch.deploy.cluster.TopologyStatus;
import dev.conch.deploy.cluster.TopologyStatus.Component;
import dev.conch.deploy.cluster.TopologyStatus.Failure;
import dev.conch.deploy.cluster.TopologyStatus.Restarts;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class StatusReportTest {
  private static final Instant NOW = Instant.ofEpochSecond(100);
  private static final TopologyStatus STATUS =
      new TopologyStatus(
          new TopologyOverview("words\u001b[2J", "ACTIVE", Duration.ofSeconds(3725), 2),
          new Restarts(3, true),
          new Failure(
              Instant.ofEpochSecond(90),
              new Address("a", 6701),
              "restart 2 of this worker; its log is in logs"),
          new CheckpointStatus(Duration.ofMillis(2500), 4L, null),
          List.of(
              new Component(
                  "lines",
                  1,
                  null,
                  null,
                  null,
                  new Load(null, null, 120_000L, Outage.KAFKA),
                  new Restarts(0, true),
                  null),
              new Component(
                  "split",
                  4,
                  14.0,
                  70.0,
                  40L,
                  new Load(0.974, 9000L, null, null),
                  new Restarts(1, true),
                  new Failure(
                      Instant.ofEpochSecond(35),
                      new Address("a", 6700),
                      "died\n\u001b[31m\u009b\u202ered"))));

  @Test
  void textShowsATableAndSpellsOutControlCharacters() {
    StringWriter text = new StringWriter();
    new TextStatus(new PrintWriter(text), NOW).show(STATUS);

    assertThat(text.toString())
        .isEqualTo(
            """
            topology       state  uptime  workers
            words\\x1b[2J  ACTIVE    1h2m        2

            component  tasks  in/s  out/s  busy  backlog      lag  failed  restarts
            lines          1     -      -     -        -  120,000       -         0
            split          4  14.0   70.0   97%    9,000        -      40         1

            lines is waiting for Kafka.

            split is saturated.

            Last checkpoint: 2s ago. Recoveries: 4.

            Worker restarts: 3. The latest, 10s ago, at a:6701:
              restart 2 of this worker; its log is in logs

            Latest error of split, 1m5s ago, at a:6700:
              died
              \\x1b[31m\\x9b\\u202ered
            """);
  }

  @Test
  void textSaysWhyItShowsNoCheckpoint() {
    StringWriter text = new StringWriter();
    for (CheckpointStatus checkpoints :
        List.of(
            new CheckpointStatus(null, 0L, null), new CheckpointStatus(null, null, "it is away"))) {
      new TextStatus(new PrintWriter(text), NOW)
          .show(
              new TopologyStatus(
                  STATUS.overview(), STATUS.workerRestarts(), null, checkpoints, List.of()));
    }

    assertThat(text.toString().lines())
        .contains(
            "Last checkpoint: none yet. Recoveries: 0.",
            "Last checkpoint: unknown, because from here it is away");
  }

  @Test
  void jsonHasTheSameFactsInAscii() throws IOException {
    StringWriter text = new StringWriter();
    new JsonStatus(new PrintWriter(text), NOW).show(STATUS);

    assertThat(text.toString()).isASCII().doesNotContain("\u001b");
    assertThat(Utils.parseJson(text.toString()))
        .isEqualTo(
            Utils.parseJson(
                """
                {"name": "words\\u001b[2J", "state": "ACTIVE", "uptimeSeconds": 3725, "workers": 2,
                 "workerRestarts": 3, "workerRestartsExact": true,
                 "latestWorkerRestart": {"time": "1970-01-01T00:01:30Z", "ageSeconds": 10,
                  "worker": "a:6701", "text": "restart 2 of this worker; its log is in logs"},
                 "checkpoints": {"ageSeconds": 2, "recoveries": 4, "problem": null},
                 "components": [
                  {"name": "lines", "tasks": 1, "inPerSecond": null, "outPerSecond": null,
                   "busy": null, "backlog": null, "lag": 120000, "waitingFor": "kafka",
                   "failed": null, "restarts": 0, "restartsExact": true, "latestError": null},
                  {"name": "split", "tasks": 4, "inPerSecond": 14.0, "outPerSecond": 70.0,
                   "busy": 0.974, "backlog": 9000, "lag": null, "waitingFor": null,
                   "failed": 40, "restarts": 1, "restartsExact": true,
                   "latestError": {"time": "1970-01-01T00:00:35Z", "ageSeconds": 65,
                    "worker": "a:6700", "text": "died\\n\\u001b[31m\\u009b\\u202ered"}}]}
                """));
  }
}
