package dev.conch.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.conch.kafka.DeadLetterTopics.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class DeadLetterTopicsTest {
  private static Broker broker;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = Broker.shared();
  }

  private static SourceSettings source(String topic, String group) {
    return new SourceSettings(
        broker.address(),
        List.of(topic),
        group,
        SourceSettings.Start.EARLIEST,
        null,
        Map.of("max.poll.records", "100"),
        true);
  }

  private static SourceSettings create(String topic, Map<String, String> config) throws Exception {
    broker.createTopic(topic, 2, config);
    broker.createTopic(topic + "-dead-letter", 2);
    return source(topic, topic);
  }

  private static ProducerRecord<byte[], byte[]> letter(
      SourceSettings source, int offset, String value) {
    byte[] key = ("k" + offset).getBytes(UTF_8);
    return DeadLetter.write(
        new ConsumerRecord<>(source.topics().get(0), 1, offset, key, value.getBytes(UTF_8)),
        "no",
        source);
  }

  private static void send(List<ProducerRecord<byte[], byte[]>> records) {
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      assertThat(records.stream().map(producer::send).toList())
          .allSatisfy(sent -> assertThat(sent.get().hasOffset()).isTrue());
    }
  }

  private static void setAside(SourceSettings source, int from, int to) {
    send(
        Fixtures.numbers(from, to).stream()
            .map(n -> letter(source, Integer.parseInt(n), n))
            .toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachRecordOfThisSourceGoesBackOnce(boolean transactional) throws Exception {
    String topic = "once-" + transactional;
    SourceSettings source = create(topic, Map.of());
    SourceSettings other = source(topic, topic + "-other");
    setAside(source, 0, 300);
    setAside(source, 0, 5);
    setAside(other, 300, 302);
    ProducerRecord<byte[], byte[]> unnamed = letter(source, 400, "400");
    unnamed.headers().remove("conch.group");
    ProducerRecord<byte[], byte[]> elsewhere = letter(source, 500, "500");
    elsewhere.headers().remove("conch.group").add("conch.topic", "another".getBytes(UTF_8));
    send(List.of(unnamed, elsewhere));

    assertThat(DeadLetterTopics.list(source, letter -> {}))
        .isEqualTo(new Totals(301, 0, 3, List.of()));
    assertThat(DeadLetterTopics.replay(source, transactional, letter -> {}).waiting())
        .isEqualTo(301);
    setAside(source, 299, 301);
    assertThat(DeadLetterTopics.replay(source, transactional, letter -> {}))
        .isEqualTo(new Totals(1, 301, 3, List.of()));
    assertThat(DeadLetterTopics.replay(source, transactional, letter -> {}).waiting()).isZero();

    assertThat(broker.messages(topic)).hasSize(302).doesNotHaveDuplicates();
    assertThat(broker.records(topic)).allMatch(record -> record.partition() == 1);
    assertThat(DeadLetterTopics.list(other, letter -> {}).waiting()).isEqualTo(3);
  }

  @Test
  void aReplayThatAnotherOvertakesRepeatsNothing() throws Exception {
    SourceSettings source = create("overtaken", Map.of());
    setAside(source, 0, 400);
    List<Totals> second = new ArrayList<>();

    assertThatThrownBy(
            () ->
                DeadLetterTopics.replay(
                    source,
                    true,
                    letter -> {
                      if (second.isEmpty()) {
                        second.add(DeadLetterTopics.replay(source, true, unused -> {}));
                      }
                    }))
        .hasMessage("another replay of this source has taken over");

    assertThat(second.get(0).replayed()).isBetween(1L, 100L);
    Fixtures.eventually(
        () -> assertThat(broker.messages("overtaken")).hasSize(400).doesNotHaveDuplicates());
  }

  @Test
  void aLetterThatItsTopicRefusesIsNamedAndStillWaits() throws Exception {
    SourceSettings source = create("refusing", Map.of("cleanup.policy", "compact"));
    send(
        List.of(
            DeadLetter.write(
                new ConsumerRecord<>("refusing", 0, 7, null, new byte[1]), "no", source)));

    assertThatThrownBy(() -> DeadLetterTopics.replay(source, true, letter -> {}))
        .hasMessageContainingAll(
            "cannot send back Kafka topic 'refusing', partition 0, offset 7", "without key");
    assertThat(DeadLetterTopics.list(source, letter -> {}).waiting()).isOne();
  }

  @Test
  void aTransactionThatCouldHideAMarkStopsTheReplay() throws Exception {
    SourceSettings source = create("hidden", Map.of());
    setAside(source, 0, 10);
    try (KafkaProducer<byte[], byte[]> open =
        broker.producer(Map.of("transactional.id", "hidden"))) {
      open.initTransactions();
      open.beginTransaction();
      open.send(letter(source("hidden", "other"), 10, "10")).get();

      assertThatThrownBy(() -> DeadLetterTopics.replay(source, true, letter -> {}))
          .hasMessageContaining("a transaction is open");
    }
    assertThat(broker.messages("hidden")).isEmpty();
  }

  @Test
  void aMissingTopicIsNamed() {
    assertThat(DeadLetterTopics.list(source("never", "never"), letter -> {}))
        .isEqualTo(new Totals(0, 0, 0, List.of("never-dead-letter")));
  }
}
