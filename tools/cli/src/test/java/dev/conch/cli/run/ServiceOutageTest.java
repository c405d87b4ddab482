package dev.conch.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.conch.cli.ConchProcess;
import dev.conch.cli.ConchProcess.Result;
import dev.conch.kafka.Broker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bolt's HTTP service goes away. {@code -Doutage.secs=60} keeps it away for longer. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class ServiceOutageTest {
  private static final Duration OUTAGE = Duration.ofSeconds(Long.getLong("outage.secs", 1));
  private static final String BOLT =
      """
      import sys, urllib.request, conch

      class Call(conch.Bolt):
          def process(self, tup):
              number = int(tup.values[0])
              try:
                  urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sys.argv[1]).close()
              except OSError as error:
                  raise conch.Retry("no service") if sys.argv[2] == "retry" else error
              self.emit([str(number)])

      Call().run()
      """;

  @TempDir Path folder;
  private HttpServer service = serve(0);
  private final int port = service.getAddress().getPort();

  ServiceOutageTest() throws IOException {}

  private static HttpServer serve(int port) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  @AfterEach
  void stopService() {
    service.stop(0);
  }

  @ParameterizedTest
  @CsvSource({
    "BATCHED, raise, every record fails",
    "PER_TUPLE, raise, every record fails",
    "PER_TUPLE, retry, waiting to try again: no service",
    "BATCHED, retry, waiting to try again: no service"
  })
  void onlyTheBadRecordIsSetAside(WantedDelivery delivery, String onError, String said)
      throws Exception {
    Broker broker = Broker.shared();
    String topic = "calls-" + delivery + onError;
    broker.createTopic(topic, 1);
    broker.createTopic(topic + "-dead-letter", 1);
    write(
        delivery,
        "kafka: {brokers: \"%s\", topic: %s, decode: text, start: earliest}"
            .formatted(broker.address(), topic),
        onError);
    try (ConchProcess run = ConchProcess.start(folder, "run", "topology.yaml", "--join-group")) {
      broker.send(topic, numbers(0, 20));
      run.awaitOut("19\n");
      service.stop(0);
      broker.send(topic, numbers(20, 200));
      run.awaitErr(said);
      await()
          .during(OUTAGE)
          .atMost(OUTAGE.plusSeconds(60))
          .until(() -> broker.messages(topic + "-dead-letter").isEmpty());
      service = serve(port);
      broker.send(topic, List.of("bad", "200"));
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> !broker.messages(topic + "-dead-letter").isEmpty());
      for (String number : numbers(0, 201)) {
        run.awaitOut(number + "\n");
      }
      run.signal("INT");
      Result result = run.finish();

      assertThat(result.out().lines()).containsExactlyInAnyOrderElementsOf(numbers(0, 201));
      assertThat(broker.messages(topic + "-dead-letter")).containsExactly("bad");
    }
  }

  @Test
  void aRunOverAFileStillEnds() throws Exception {
    service.stop(0);
    Files.write(folder.resolve("in.txt"), numbers(0, 20));
    write(WantedDelivery.BATCHED, "read: {path: in.txt, format: lines}", "raise");

    Result result = ConchProcess.run(folder, "run", "topology.yaml");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("a tuple was given up (20 times)");
  }

  private void write(WantedDelivery delivery, String source, String onError) throws IOException {
    Files.writeString(folder.resolve("call.py"), BOLT);
    Files.writeString(
        folder.resolve("topology.yaml"),
        delivery.of(
            """
            components:
              in: {%s}
              call:
                command: [python3, call.py, "http://127.0.0.1:%d/", %s]
                inputs: [from: in]
                outputs: {default: [number]}
              print: {write: {path: "-", format: lines}, inputs: [from: call]}
            """
                .formatted(source, port, onError)));
  }

  private static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }
}
