package dev.conch.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.conch.cli.ConchProcess;
import dev.conch.cli.inspect.Answer;
import dev.conch.kafka.Broker;
import dev.conch.redis.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class KafkaRecordsTest {
  private static final long TIME = System.currentTimeMillis() / 60_000 * 60_000 - 600_000;
  private static final byte[] BINARY = {-1, 0, -128};
  private static final String HOSTILE = "bad\u001b[2J\u009b\u202e\u007f\n";
  private static final List<Header> HEADERS =
      List.of(
          new RecordHeader("hop\u0007", BINARY),
          new RecordHeader("hop\u0007", null),
          new RecordHeader("hop\u0007", new byte[0]));

  private static Broker broker;

  @TempDir Path folder;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = Broker.shared();
  }

  private static void send(String topic, long time, byte[] key, byte[] value, List<Header> headers)
      throws Exception {
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      producer.send(new ProducerRecord<>(topic, 0, time, key, value, headers)).get();
    }
  }

  private static List<ConsumerRecord<byte[], byte[]>> awaitRecords(
      ConchProcess run, String topic, int count) {
    return await()
        .atMost(Duration.ofSeconds(90))
        .until(
            () -> {
              run.assertRuns();
              return broker.records(topic);
            },
            records -> records.size() >= count);
  }

  /** A record is given up only while others pass. */
  private static void awaitLetters(String name, int count) {
    await()
        .atMost(Duration.ofSeconds(90))
        .until(
            () -> {
              broker.send(name + "-a", List.of("good"));
              return broker.records(name + "-dead").size() >= count;
            });
  }

  private Answer letters(Object... more) {
    Object[] args = {"dead-letters", folder.resolve("topology.yaml"), "in"};
    Answer answer = Answer.to(Stream.of(args, more).flatMap(Arrays::stream).toArray());
    assertThat(answer.status()).as(answer.err()).isZero();
    return answer;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void wholeRecordsPassThroughAChildAndThoseThatFailCanBeSentBack(boolean checkpoints)
      throws Exception {
    String name = "whole-" + checkpoints;
    for (String suffix : List.of("-a", "-b", "-out", "-dead")) {
      broker.createTopic(name + suffix, 1);
    }
    send(name + "-a", TIME, BINARY, BINARY, HEADERS);
    send(name + "-a", TIME + 1, null, new byte[0], List.of());
    send(name + "-a", TIME + 2, BINARY, null, List.of());
    send(name + "-b", TIME + 3, BINARY, HOSTILE.getBytes(UTF_8), HEADERS);
    Files.writeString(
        folder.resolve("schema.yaml"),
        "streams: {Raw: {k: optional<bytes>, body: optional<bytes>, h: map<list<optional<bytes>>>, t: timestamp}}");
    Files.writeString(
        folder.resolve("check.py"),
        """
        from conch import Bolt
        class Check(Bolt):
            def process(self, tup):
                if (tup.values[1] or b"").startswith(b"bad"):
                    raise ValueError("it is bad")
                self.emit(list(tup.values))
        Check().run()
        """);
    try (RedisServer redis = RedisServer.start(folder)) {
      Files.writeString(
          folder.resolve("topology.yaml"),
          """
          name: NAME
          schema: schema.yaml
          store: %s
          components:
            in:
              kafka:
                brokers: BROKERS
                topic: [NAME-a, NAME-b]
                dead-letter: NAME-dead
                decode: bytes
                tombstones: true
                meta: {key: k, headers: h, timestamp: t}
              outputs: [Raw]
            check: {command: [python3, check.py], inputs: [from: in], outputs: [Raw]}
            out:
              kafka: {brokers: "BROKERS", topic: NAME-out, encode: bytes, key: k, headers: h, timestamp: t, tombstones: true}
              inputs: [from: check]
            %s
          """
              .replace("NAME", name)
              .replace("BROKERS", broker.address())
              .formatted(
                  redis.url(),
                  checkpoints
                      ? ""
                      : "java: {class: org.apache.storm.testing.TestGlobalCount, inputs: [from: check]}"));
      try (ConchProcess run =
          ConchProcess.start(folder, "run", "topology.yaml", "--join-group", "--store")) {
        var out = awaitRecords(run, name + "-out", 3);
        assertThat(out).extracting(ConsumerRecord::key).containsExactly(BINARY, null, BINARY);
        assertThat(out)
            .extracting(ConsumerRecord::value)
            .containsExactly(BINARY, new byte[0], null);
        assertThat(out)
            .extracting(ConsumerRecord::timestamp)
            .containsExactly(TIME, TIME + 1, TIME + 2);
        assertThat(out.get(0).headers()).containsExactlyElementsOf(HEADERS);

        awaitLetters(name, 1);
        assertThat(letters().out())
            .contains(name + "-b', partition 0, offset 0", "cause:  ", "key:    0xff0080 (3 bytes)")
            .endsWith("  value:  bad\\x1b[2J\\x9b\\u202e\\x7f\\x0a\n1 dead letter\n")
            .matches("[ -~\n]*");
        assertThat(letters("--replay").out()).endsWith("1 dead letter sent back\n");
        // The letter, the note that it was sent back, and the letter of its second failure.
        awaitLetters(name, 3);
        run.signal("TERM");
        assertThat(run.finish().err()).contains(checkpoints ? "with a checkpoint" : "per-tuple");
      }
    }
    var again = broker.records(name + "-b").get(1);
    assertThat(again.key()).isEqualTo(BINARY);
    assertThat(again.timestamp()).isEqualTo(TIME + 3);
    assertThat(again.headers()).containsExactlyElementsOf(HEADERS);
    String printed = letters("--format", "json").out();
    assertThat(printed).matches("[ -~\n]*");
    JsonNode json = new ObjectMapper().readTree(printed);
    assertThat(json.get("letters")).hasSize(1);
    assertThat(json.at("/letters/0/offset").asLong()).isEqualTo(again.offset());
    assertThat(json.at("/letters/0/value").asText()).isEqualTo(HOSTILE);
    assertThat(json.at("/letters/0/keyBase64").binaryValue()).isEqualTo(BINARY);
    assertThat(json.get("sentBackEarlier").asInt()).isOne();
  }

  @Test
  void untypedMetaJoinsJsonAndGivesItsTimeToAWindow() throws Exception {
    for (String topic : List.of("parts-a", "parts-b", "parts-out")) {
      broker.createTopic(topic, 1);
    }
    List<Header> trace = List.of(new RecordHeader("trace", "7".getBytes(UTF_8)));
    for (String topic : List.of("parts-a", "parts-b")) {
      for (long time : new long[] {TIME - 1, TIME, TIME + 60_000}) {
        send(topic, time, null, "{\"n\": 2, \"o\": \"not this\"}".getBytes(UTF_8), trace);
      }
    }
    Files.writeString(
        folder.resolve("topology.yaml"),
        """
        components:
          in:
            kafka:
              brokers: BROKERS
              topic: [parts-a, parts-b]
              start: %s
              decode: json
              meta: {key: k, headers: h, timestamp: t, topic: tp, partition: p, offset: o}
            time: {field: t}
            outputs: {default: [k, h, n, t, tp, p, o]}
          copy:
            kafka: {brokers: "BROKERS", topic: parts-out, encode: json, headers: h}
            inputs: [from: in]
          totals: {window: {size: 1m, compute: {total: {sum: n}}}, inputs: [{from: in, grouping: global}]}
          print: {write: {path: "-", format: jsonl}, inputs: [from: totals]}
        """
            .replace("BROKERS", broker.address())
            .formatted(Instant.ofEpochMilli(TIME)));

    try (ConchProcess run = ConchProcess.start(folder, "run", "topology.yaml")) {
      run.awaitOut("\"total\":4");
      assertThat(awaitRecords(run, "parts-out", 4))
          .hasSize(4)
          .allSatisfy(record -> assertThat(record.headers()).containsExactlyElementsOf(trace));
    }
    assertThat(broker.messages("parts-out"))
        .contains(
            "{\"k\":null,\"n\":2,\"t\":\"%s\",\"tp\":\"parts-b\",\"p\":0,\"o\":1}"
                .formatted(Instant.ofEpochMilli(TIME)));
  }
}
