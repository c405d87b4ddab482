package dev.conch.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.ConchProcess;
import dev.conch.cli.ConchProcess.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Scripts that bend the protocol in ways that Storm's own host puts up with. */
@Tag("slow")
class StockHabitsTest {
  private static final List<String> LINES =
      IntStream.range(0, 3000).mapToObj(n -> n + "x".repeat(200)).toList();
  private static final String BOLT =
      """
      import json, os, sys

      def send(**message):
          print(json.dumps(message), "end", sep="\\n", flush=True)

      def first_time():
          return not os.path.exists("once") and not open("once", "w").close()

      habits = sys.argv[1:]
      for line in sys.stdin:
          message = json.loads(line) if line.startswith("{") else None
          if message and "pidDir" in message:
              send(pid=os.getpid())
          elif message and message["stream"] == "__heartbeat":
              if "deaf" not in habits:
                  send(command="sync")
          elif message:
              if "crash" in habits and message["tuple"][0].startswith("1500x") and first_time():
                  sys.exit(3)
              emit = dict(command="emit", anchors=[message["id"]], need_task_ids=False)
              if "wrong" in habits:
                  send(**emit, stream=habits[-1], tuple=[1, 2])
              send(**emit, tuple=message["tuple"])
              send(command="ack", id=message["id"])
      """;

  @TempDir Path folder;

  private Result run(WantedDelivery delivery, String habits) throws Exception {
    Files.writeString(folder.resolve("bolt.py"), BOLT);
    Files.write(folder.resolve("in.txt"), habits.endsWith("slip") ? List.of("one") : LINES);
    Files.writeString(
        folder.resolve("topology.yaml"),
        delivery.of(
            """
            config: {conch.max.failures: 1}
            components:
              in: {read: {path: in.txt, format: lines}}
              echo:
                command: [python3, bolt.py, %s]
                inputs: [from: in]
                outputs: {default: [line], unread: [one]}
              print: {write: {path: "-", format: lines}, inputs: [{from: echo, stream: default}]}
            """
                .formatted(habits)));
    return ConchProcess.run(folder, "run", "topology.yaml");
  }

  @ParameterizedTest
  @EnumSource
  void aBoltMayIgnoreHeartbeatsAndEmitWronglyWhereNobodyReads(WantedDelivery delivery)
      throws Exception {
    Result result = run(delivery, "deaf, wrong, unread");

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out().lines()).containsExactlyElementsOf(LINES);
    assertThat(result.err()).containsOnlyOnce("nobody reads it");
  }

  @Test
  void aBoltThatIgnoresHeartbeatsOutlivesACrash() throws Exception {
    Result result = run(WantedDelivery.BATCHED, "deaf, crash");

    assertThat(result.err()).contains("exited with status 3");
    assertThat(result.out().lines().sorted()).isEqualTo(LINES.stream().sorted().toList());
  }

  @Test
  void anUndeclaredStreamIsStillRefusedSinceItMayBeASlip() throws Exception {
    Result result = run(WantedDelivery.BATCHED, "wrong, slip");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("refused an emit on stream 'slip'", "given up");
  }
}
