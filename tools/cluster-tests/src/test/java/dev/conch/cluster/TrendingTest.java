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
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;

/**
 * The trending example, from Kafka to Kafka with its state in Redis. Before each kill Redis holds
 * up a write, so that counts are known to be on their way to it.
 */
@ExtendWith(SharedCluster.class)
class TrendingTest {
  private static final String NAME = "trending-hashtags";
  private static final String FILE =
      Cluster.ROOT.resolve("examples/trending-hashtags/topology.yaml").toString();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Instant START = Instant.parse("2025-06-01T00:00:00Z");
  private static final int WAVE = 4_000;

  /** Fewer than are ranked, so that a ranking shows every count. */
  private static final int TAGS = 90;

  private final Broker broker;
  private final Shell shell;
  private final Workers workers;
  private final RedisServer redis;
  private final TopicReader rankings;
  private final Random random = new Random(8);

  /** Each post's tag, by its offset. */
  private final List<String> posts = new ArrayList<>();

  /** For each tag, the posts that a worker's crash may have counted twice. */
  private final Map<String, Long> replayed = new HashMap<>();

  private final Map<String, Long> ranking = new HashMap<>();

  TrendingTest(Cluster cluster, @TempDir Path folder) throws Exception {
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
    broker.createTopic("posts", 1);
    broker.createTopic("trending", 1);
    rankings = new TopicReader(broker, "trending");
  }

  @AfterEach
  void freeTheSlots() throws Exception {
    try (redis;
        rankings) {
      if (!workers.all().isEmpty()) {
        shell.conch("kill", NAME, "--wait=0");
        await("the workers end").until(() -> workers.all().isEmpty());
      }
    }
  }

  @Test
  void noCountIsTooLowAfterAKilledWorkerAKilledRedisAndARedeployment() throws Exception {
    submit(2);
    send();
    assertThat(settledCounts()).isEqualTo(count(posts));

    killTheWorker();
    Map<String, Long> before = settledCounts();

    int sent = posts.size();
    killRedis();
    redeploy(3);
    Map<String, Long> added = count(posts.subList(sent, posts.size()));
    before.forEach((tag, count) -> added.merge(tag, count, Long::sum));
    assertThat(settledCounts()).as("neither repeats a post").isEqualTo(added);

    quietTagsLeaveTheStore();
  }

  private void killTheWorker() throws Exception {
    ProcessHandle worker = workers.all().get(0);
    try (Jedis client = holdUpAWave()) {
      worker.destroyForcibly();
      await("the worker ends").until(() -> !worker.isAlive());
      assertThat(committed()).as("offsets wait for the store").isEqualTo(posts.size() - WAVE);
      replayed.putAll(count(posts.subList((int) committed(), posts.size())));
      client.clientUnpause();
    }
  }

  private void killRedis() throws Exception {
    List<ProcessHandle> before = workers.all();
    holdUpAWave().close();
    redis.kill();
    send();
    await("the outage is reported")
        .untilAsserted(() -> assertThat(shell.conch("status", NAME).ok()).contains(redis.url()));
    assertThat(committed()).as("offsets wait for the store").isEqualTo(posts.size() - 2 * WAVE);
    redis.restart();
    settledCounts();
    assertThat(workers.all()).isEqualTo(before);
  }

  private void redeploy(int counters) throws Exception {
    shell.conch("kill", NAME, "--wait=0").ok();
    await("the workers end").until(() -> workers.all().isEmpty());
    readRankings();
    ranking.clear();
    send();
    submit(counters);
  }

  private void quietTagsLeaveTheStore() throws Exception {
    broker.send("posts", List.of(post("alone", 900)));
    await("one tag is left")
        .untilAsserted(() -> assertThat(readRankings()).isEqualTo(Map.of("alone", 1L)));
    await("one tag is stored")
        .untilAsserted(() -> assertThat(stored()).isEqualTo(Map.of("alone", 1L)));
  }

  private void submit(int counters) throws Exception {
    shell
        .conch(
            "submit",
            FILE,
            "--var=brokers=" + broker.address(),
            "--var=store=" + redis.url(),
            "--var=counters=" + counters,
            "--var=every=500ms")
        .ok();
    await("the counters start").until(() -> workers.children("count.py").size() == counters);
  }

  private Jedis holdUpAWave() throws Exception {
    Jedis client = redis.client();
    client.auth(Cluster.STORE_PASSWORD);
    client.clientPause(Patience.LIMIT.toMillis(), ClientPauseMode.WRITE);
    long before = total(readRankings());
    send();
    await("a counter has counted what Redis has not taken")
        .until(() -> total(readRankings()) > before);
    return client;
  }

  /** The stored counts once every post is through. They are in bounds, and the ranking agrees. */
  private Map<String, Long> settledCounts() throws Exception {
    await("every offset is committed").until(() -> committed() == posts.size());
    Map<String, Long> stored = stored();
    Map<String, Long> expected = count(posts);
    assertThat(stored).containsOnlyKeys(expected.keySet());
    expected.forEach(
        (tag, count) ->
            assertThat(stored.get(tag))
                .as(tag)
                .isBetween(count, count + replayed.getOrDefault(tag, 0L)));
    await("the ranking agrees").untilAsserted(() -> assertThat(readRankings()).isEqualTo(stored));
    return stored;
  }

  private Map<String, Long> stored() throws Exception {
    Map<String, Long> counts = new HashMap<>();
    String lines = shell.conch("state", FILE, "count", "--var=store=" + redis.url()).ok();
    for (String line : lines.lines().toList()) {
      JsonNode entry = JSON.readTree(line);
      for (JsonNode bucket : entry.required("value").required("counts")) {
        counts.merge(entry.required("key").asText(), bucket.asLong(), Long::sum);
      }
    }
    return counts;
  }

  private Map<String, Long> readRankings() throws Exception {
    for (String message : rankings.news()) {
      ranking.clear();
      for (JsonNode entry : JSON.readTree(message).required("top")) {
        Long twice = ranking.put(entry.required("tag").asText(), entry.required("count").asLong());
        if (twice != null) {
          throw new IllegalStateException("a tag is ranked twice in " + message);
        }
      }
    }
    return ranking;
  }

  private long committed() throws Exception {
    return broker.committed(NAME + ".posts");
  }

  /** Sends a wave of posts, all of one window. */
  private void send() throws Exception {
    List<String> messages = new ArrayList<>();
    for (int i = 0; i < WAVE; i++) {
      String tag = "tag" + random.nextInt(1 + random.nextInt(TAGS));
      messages.add(post(tag, random.nextInt(300)));
      posts.add(tag);
    }
    broker.send("posts", messages);
  }

  private String post(String tag, int second) {
    return "{\"postId\": \"p%d\", \"text\": \"#%s\", \"ts\": \"%s\"}"
        .formatted(posts.size(), tag, START.plusSeconds(second));
  }

  private static Map<String, Long> count(List<String> tags) {
    Map<String, Long> counts = new HashMap<>();
    tags.forEach(tag -> counts.merge(tag, 1L, Long::sum));
    return counts;
  }

  private static long total(Map<String, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }
}
