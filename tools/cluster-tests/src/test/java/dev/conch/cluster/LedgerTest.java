package dev.conch.cluster;

import static dev.conch.cluster.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.conch.cluster.harness.Cluster;
import dev.conch.cluster.harness.Patience;
import dev.conch.cluster.harness.SharedCluster;
import dev.conch.cluster.harness.Shell;
import dev.conch.cluster.harness.TopicReader;
import dev.conch.cluster.harness.Workers;
import dev.conch.kafka.Broker;
import dev.conch.redis.RedisServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/**
 * A million Kafka records through two stateful stages on two workers, with a fault in each fifth.
 */
@ExtendWith(SharedCluster.class)
class LedgerTest {
  private static final String NAME = "ledger";
  private static final String FILE = Cluster.project("ledger");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int WAVE = 200_000;
  private static final int RECEIPT_EVERY = 10;

  /** Time enough for an orderly stop to take its last checkpoint. */
  private static final int STOP_SECONDS = 10;

  private final Cluster cluster;
  private final Broker broker;
  private final Shell shell;
  private final Workers workers;
  private final RedisServer redis;
  private final TopicReader reader;
  private final Random random = new Random(8);
  private final Map<String, Long> accounts = new HashMap<>();
  private final Map<String, Long> shops = new HashMap<>();
  private final List<Integer> receipts = new ArrayList<>();
  private int sent;

  LedgerTest(Cluster cluster, @TempDir Path folder) throws Exception {
    this.cluster = cluster;
    broker = cluster.broker();
    shell = cluster.shell(folder);
    workers = cluster.workers(NAME);
    redis =
        RedisServer.start(
            folder.resolve("redis"),
            Stream.concat(
                    Stream.of(RedisServer.DURABLE),
                    Stream.of("--requirepass", Cluster.STORE_PASSWORD))
                .toArray(String[]::new));
    broker.createTopic("payments", 4);
    broker.createTopic("receipts", 1);
    reader = new TopicReader(broker, "receipts");
  }

  @AfterEach
  void freeTheSlots() throws Exception {
    try (redis;
        reader) {
      if (!workers.all().isEmpty()) {
        shell.conch("kill", NAME, "--wait=0");
        await("the workers end").until(() -> workers.all().isEmpty());
      }
    }
  }

  @Test
  void everyTotalIsExactAndAnOrderlyStopRepeatsNothing() throws Exception {
    submit(2);
    send(WAVE);
    assertExact();
    Shell.Result local = shell.conch("run", FILE, "--store", "--var=store=" + redis.url());
    assertThat(local.err()).contains("is in use by a deployment of the same name");
    assertThat(checkpoints().required("ageSeconds").isNumber()).isTrue();
    assertOnlyTheUsersOwnStoreGetsThePassword();

    killBothWorkers();
    assertExact();
    assertThat(checkpoints().required("recoveries").asInt()).isPositive();

    restartRedis();
    assertExact();

    int beforeStop = sent;
    rebalance();
    assertExact();

    redeploy();
    assertExact();

    assertThat(sent).isEqualTo(1_000_000);
    List<Integer> expected =
        IntStream.iterate(0, id -> id < sent, id -> id + RECEIPT_EVERY).boxed().toList();
    assertThat(receipts().distinct().sorted().toList()).isEqualTo(expected);
    assertThat(receipts().filter(id -> id >= beforeStop).count())
        .isEqualTo((sent - beforeStop) / RECEIPT_EVERY);
  }

  private void killBothWorkers() throws Exception {
    List<ProcessHandle> both = workers.all();
    assertThat(both).hasSize(2);
    try (Jedis client = sendAWaveThatRedisHoldsUp()) {
      both.forEach(ProcessHandle::destroyForcibly);
      await("the workers end").until(() -> both.stream().noneMatch(ProcessHandle::isAlive));
      client.clientUnpause();
    }
    send(WAVE / 2);
  }

  private void restartRedis() throws Exception {
    sendAWaveThatRedisHoldsUp().close();
    redis.kill();
    send(WAVE / 2);
    assertThat(checkpoints().required("problem").asText()).contains("cannot be reached");
    redis.restart();
  }

  /** Returns once half a wave has changed the state, which no checkpoint has yet. */
  private Jedis sendAWaveThatRedisHoldsUp() throws Exception {
    Jedis client = redis.client();
    client.auth(Cluster.STORE_PASSWORD);
    client.clientPause(Patience.LIMIT.toMillis(), ClientPauseMode.WRITE);
    int before = sent;
    send(WAVE / 2);
    await("a receipt is ahead of Redis").until(() -> receipts().anyMatch(id -> id >= before));
    assertThat(committed()).as("offsets wait for a checkpoint").isEqualTo(before);
    return client;
  }

  private void rebalance() throws Exception {
    List<ProcessHandle> old = workers.all();
    sendAWaveDuring(
        () -> {
          cluster.rebalance(NAME, 1, STOP_SECONDS);
          return null;
        });
    await("one new worker has every task")
        .until(
            () ->
                old.stream().noneMatch(ProcessHandle::isAlive)
                    && workers.children("shops.mjs").size() == 2);
  }

  private void redeploy() throws Exception {
    sendAWaveDuring(() -> submit(3));
  }

  /** Records keep coming until the stop has returned, and the rest come after it. */
  private void sendAWaveDuring(Callable<?> stop) throws Exception {
    int end = sent + WAVE;
    send(WAVE / 4);
    FutureTask<?> stopping = new FutureTask<>(stop);
    new Thread(stopping).start();
    while (!stopping.isDone() && sent < end - WAVE / 4) {
      send(100);
    }
    stopping.get();
    send(end - sent);
  }

  private String submit(int tasks) throws Exception {
    String said =
        shell
            .conch(
                "submit",
                "--replace",
                FILE,
                "--var=brokers=" + broker.address(),
                "--var=store=" + redis.url(),
                "--var=tasks=" + tasks)
            .ok();
    assertThat(said).contains("batched delivery, with a checkpoint every 1s");
    await("the children start").until(() -> workers.children("shops.mjs").size() == tasks);
    return said;
  }

  /** A checkpoint may have the last records as unfinished inputs, so the totals can come later. */
  private void assertExact() throws Exception {
    await("every offset is committed").until(() -> committed() == sent);
    await("every payment is in the totals").until(() -> sum(stored("shops")) >= sum(shops));
    assertThat(stored("accounts")).isEqualTo(accounts);
    assertThat(stored("shops")).isEqualTo(shops);
    await("every receipt is out")
        .until(() -> receipts().distinct().count() == sent / RECEIPT_EVERY);
  }

  private JsonNode checkpoints() throws Exception {
    return shell.status(FILE, "--var=store=" + redis.url()).required("checkpoints");
  }

  private void assertOnlyTheUsersOwnStoreGetsThePassword() throws Exception {
    for (JsonNode status :
        List.of(shell.status(NAME), shell.status(FILE, "--var=store=" + redis.url() + "/1"))) {
      assertThat(status.at("/checkpoints/problem").asText())
          .contains("needs a password", "your jar or topology file");
    }
  }

  private Map<String, Long> stored(String component) throws Exception {
    Map<String, Long> totals = new HashMap<>();
    String lines = shell.conch("state", FILE, component, "--var=store=" + redis.url()).ok();
    for (String line : lines.lines().toList()) {
      JsonNode entry = JSON.readTree(line);
      totals.put(entry.required("key").asText(), entry.required("value").asLong());
    }
    return totals;
  }

  private Stream<Integer> receipts() {
    reader.news().forEach(id -> receipts.add(Integer.valueOf(id)));
    return receipts.stream();
  }

  private long committed() throws Exception {
    return broker.committed(NAME + ".payments");
  }

  private void send(int count) throws Exception {
    List<String> messages = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String account = "account" + random.nextInt(5000);
      String shop = "shop" + random.nextInt(1 + random.nextInt(300));
      long amount = 1L + random.nextInt(10_000);
      accounts.merge(account, amount, Long::sum);
      shops.merge(shop, amount, Long::sum);
      messages.add(
          "{\"id\":%d,\"account\":\"%s\",\"shop\":\"%s\",\"amount\":%d}"
              .formatted(sent++, account, shop, amount));
    }
    broker.send("payments", messages);
  }

  private static long sum(Map<String, Long> totals) {
    return totals.values().stream().mapToLong(Long::longValue).sum();
  }
}
