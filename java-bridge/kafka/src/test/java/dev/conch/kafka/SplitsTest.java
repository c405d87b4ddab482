package dev.conch.kafka;

import static dev.conch.connector.SourceReader.SplitState.BEHIND;
import static dev.conch.connector.SourceReader.SplitState.CAUGHT_UP;
import static dev.conch.kafka.Fixtures.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.SourceReader;
import dev.conch.connector.SourceRecord;
import dev.conch.connector.TaskContext;
import dev.conch.streams.StreamSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class SplitsTest {
  enum Mode {
    IN_GROUP,
    OUTSIDE_GROUP,
    CHECKPOINTS
  }

  private static final long NOW = System.currentTimeMillis();
  private static Broker broker;

  private final List<SourceReader> readers = new ArrayList<>();
  private String topic;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = Broker.shared();
  }

  @AfterEach
  void close() throws InterruptedException {
    for (SourceReader reader : readers) {
      reader.close();
    }
  }

  private SourceReader open(Mode mode, int task, int tasks) {
    SourceSettings settings =
        SourceDriver.settings(broker.address(), topic, Map.of("metadata.max.age.ms", "500"));
    TaskContext context =
        new TaskContext("test", "in", task, tasks, Map.of(), 16 << 20, fault -> {}, () -> {});
    SourceReader reader =
        new KafkaSource(
                mode == Mode.OUTSIDE_GROUP ? settings.outsideGroup() : settings,
                StreamSchema.untyped("default", List.of("text")),
                text -> List.of(text))
            .open(
                mode == Mode.CHECKPOINTS
                    ? context.withPositions(Map.of("time:5", "1 1 0 0"))
                    : context);
    readers.add(reader);
    return reader;
  }

  private void send(int partition, int count) {
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      for (int i = 0; i < count; i++) {
        var unused =
            producer.send(
                new ProducerRecord<>(topic, partition, NOW + i, null, "x".getBytes(UTF_8)));
      }
    }
  }

  private long split(int partition) {
    return Message.split(new TopicPartition(topic, partition));
  }

  private static List<SourceRecord> read(SourceReader reader, int count) {
    List<SourceRecord> records = new ArrayList<>();
    eventually(
        () -> {
          for (SourceRecord next; records.size() < count && (next = reader.poll()) != null; ) {
            records.add(next);
            reader.done(next);
          }
          assertThat(records).hasSize(count);
        });
    return records;
  }

  private static void await(SourceReader reader, Map<Long, SourceReader.SplitState> splits) {
    eventually(() -> assertThat(reader.splits()).isEqualTo(splits));
  }

  /** It is a poll that finds that no record is left of a fetch. */
  private void awaitCaughtUp(SourceReader reader) {
    eventually(
        () -> {
          assertThat(reader.poll()).isNull();
          assertThat(reader.splits()).isEqualTo(Map.of(split(0), CAUGHT_UP, split(1), CAUGHT_UP));
        });
  }

  @ParameterizedTest
  @EnumSource
  void aPartitionIsCaughtUpOnlyWhenAllOfItWasPolledAndANewOneAppears(Mode mode) throws Exception {
    topic = "splits-" + mode;
    broker.createTopic(topic, 2);
    send(0, 3);
    SourceReader reader = open(mode, 0, 1);
    List<SourceRecord> records = read(reader, 2);
    assertThat(records.get(1).timestamp()).hasValue(NOW + 1);
    assertThat(records.get(1).split()).isEqualTo(split(0));
    await(reader, Map.of(split(0), BEHIND, split(1), CAUGHT_UP));
    read(reader, 1);
    awaitCaughtUp(reader);

    broker.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(3))).all().get();
    send(1, 1);
    await(reader, Map.of(split(0), CAUGHT_UP, split(1), BEHIND, split(2), CAUGHT_UP));
  }

  @ParameterizedTest
  @EnumSource
  void aPartitionThatIsHeldBackWaitsWhileAnotherIsRead(Mode mode) throws Exception {
    topic = "held-" + mode;
    broker.createTopic(topic, 2);
    SourceReader reader = open(mode, 0, 1);
    await(reader, Map.of(split(0), CAUGHT_UP, split(1), CAUGHT_UP));
    reader.holdBack(Set.of(split(0)));
    await(reader, Map.of(split(0), BEHIND, split(1), CAUGHT_UP));
    send(0, 100);
    send(1, 100);
    assertThat(read(reader, 100)).allMatch(record -> record.split() == split(1));
    assertThat(reader.poll()).isNull();
    reader.holdBack(Set.of());
    assertThat(read(reader, 100)).allMatch(record -> record.split() == split(0));
    awaitCaughtUp(reader);
  }

  @ParameterizedTest
  @EnumSource
  void splitsAreUnknownUntilTheTopicIsFoundAndASpareTaskHasNone(Mode mode) throws Exception {
    topic = "spare-" + mode;
    List<SourceReader> tasks = List.of(open(mode, 0, 2), open(mode, 1, 2));
    assertThat(tasks).allMatch(task -> task.splits() == null);
    broker.createTopic(topic, 1);
    eventually(
        () ->
            assertThat(tasks)
                .extracting(SourceReader::splits)
                .containsExactlyInAnyOrder(Map.of(), Map.of(split(0), CAUGHT_UP)));
  }

  @Test
  void aReaderThatHasStoppedFetchingDoesNotClaimToBeCaughtUp() throws Exception {
    topic = "splits-inactive";
    broker.createTopic(topic, 1);
    SourceReader reader = open(Mode.CHECKPOINTS, 0, 1);
    await(reader, Map.of(split(0), CAUGHT_UP));
    reader.setActive(false);
    await(reader, Map.of(split(0), BEHIND));
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_GROUP", "CHECKPOINTS"})
  void lagIsWhatHasYetToBePolledEvenWhileTheSourceIsPaused(Mode mode) throws Exception {
    topic = "lag-" + mode;
    broker.createTopic(topic, 2);
    send(0, 9000);
    send(1, 3000);
    SourceReader reader = open(mode, 0, 1);
    eventually(() -> assertThat(reader.lag()).isEqualTo(12_000));
    read(reader, 10);
    send(1, 500);
    eventually(() -> assertThat(reader.lag()).isEqualTo(12_490));
    read(reader, 12_490);
    eventually(() -> assertThat(reader.lag()).isZero());
  }
}
