package dev.conch.kafka;

import static dev.conch.kafka.Fixtures.eventually;
import static dev.conch.kafka.Fixtures.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Fault;
import dev.conch.connector.Rejects;
import dev.conch.connector.SourceReader;
import dev.conch.connector.SourceRecord;
import dev.conch.connector.TaskContext;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.ValueException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class PositionsTest {
  private static Broker broker;

  private final Map<String, String> store = new HashMap<>();
  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private SourceSettings.Start start = SourceSettings.Start.EARLIEST;
  private String brokers = broker.address();

  @BeforeAll
  static void startBroker() throws Exception {
    broker = Broker.shared();
  }

  private static void topic(String name, int partitions, List<String> messages) throws Exception {
    broker.createTopic(name, partitions);
    broker.send(name, messages);
  }

  private KafkaSource source(String topic) {
    Map<String, String> properties = Map.of("metadata.max.age.ms", "500");
    return new KafkaSource(
        new SourceSettings(
            brokers, List.of(topic), topic, start, topic + "-dead", properties, true),
        StreamSchema.untyped("default", List.of("text")),
        text -> {
          if (text.startsWith("bad")) {
            throw new ValueException("it is bad");
          }
          return List.of(text);
        });
  }

  private TaskContext context(int task, int tasks) {
    return new TaskContext("test", "in", task, tasks, Map.of(), 16 << 20, this::note, () -> {})
        .withPositions(Map.copyOf(store));
  }

  private void note(Fault fault) {
    if (!Fixtures.isAboutSlowness(fault.problem())) {
      faults.add(fault);
    }
  }

  private final class Task implements AutoCloseable {
    final SourceReader reader;
    final List<SourceRecord> records = new ArrayList<>();

    Task(String topic) {
      this(topic, context(0, 1));
    }

    Task(String topic, TaskContext context) {
      reader = source(topic).open(context);
    }

    /** Polls exactly so many more records. */
    List<String> read(int count) {
      int before = records.size();
      eventually(
          () -> {
            SourceRecord next;
            while (records.size() < before + count && (next = reader.poll()) != null) {
              records.add(next);
              reader.done(next);
            }
            assertThat(records).hasSize(before + count);
          });
      return records.stream().skip(before).map(each -> (String) each.values().get(0)).toList();
    }

    void checkpoint() {
      eventually(
          () -> {
            Map<String, String> changes = reader.position();
            assertThat(changes).isNotNull();
            store.putAll(changes);
          });
      reader.checkpointed();
    }

    @Override
    public void close() throws InterruptedException {
      reader.close();
    }
  }

  @Test
  void everyRecordIsInOneCheckpointAtAnyParallelism() throws Exception {
    topic("cp-random", 6, numbers(0, 6000));
    Random random = new Random(1);
    List<String> kept = new ArrayList<>();
    for (int tasks : new int[] {2, 3, 1}) {
      List<Task> team = new ArrayList<>();
      for (int i = 0; i < tasks; i++) {
        team.add(new Task("cp-random", context(i, tasks)));
      }
      team.forEach(Task::checkpoint);
      for (Task task : team) {
        try (task) {
          kept.addAll(task.read(tasks == 1 ? 6000 - kept.size() : random.nextInt(500)));
          task.checkpoint();
          task.read(tasks == 1 ? 0 : random.nextInt(400));
        }
      }
      assertThat(broker.committed("cp-random")).isEqualTo(kept.size());
    }
    assertThat(kept.stream().sorted()).isEqualTo(numbers(0, 6000).stream().sorted().toList());
    assertThat(faults).isEmpty();
  }

  @Test
  void pinsTheLatestStartAndReadsANewPartitionFromItsBeginning() throws Exception {
    start = SourceSettings.Start.LATEST;
    topic("cp-latest", 1, List.of("old"));
    try (Task task = new Task("cp-latest")) {
      task.checkpoint();
    }
    assertThat(store).isEqualTo(Map.of("cp-latest/0", "1"));
    broker.send("cp-latest", List.of("new"));
    try (Task task = new Task("cp-latest")) {
      assertThat(task.read(1)).containsExactly("new");
      broker.admin().createPartitions(Map.of("cp-latest", NewPartitions.increaseTo(2))).all().get();
      broker.awaitPartitions("cp-latest", 2);
      broker.send("cp-latest", List.of("a", "b"));
      assertThat(task.read(2)).containsExactlyInAnyOrder("a", "b");
      task.checkpoint();
      eventually(() -> assertThat(broker.committed("cp-latest")).isEqualTo(4));
    }
  }

  @Test
  void aTopicThatIsMadeAfterTheStartIsReadWhole() throws Exception {
    start = SourceSettings.Start.LATEST;
    try (Task task = new Task("cp-late")) {
      task.checkpoint();
    }
    topic("cp-late", 2, List.of("a", "b"));
    try (Task task = new Task("cp-late")) {
      assertThat(task.read(2)).containsExactlyInAnyOrder("a", "b");
    }
  }

  @Test
  void takesOverAGroupsOffsetsButNotThoseOfALostCheckpoint() throws Exception {
    topic("cp-group", 1, numbers(0, 5));
    Map<TopicPartition, OffsetAndMetadata> two =
        Map.of(new TopicPartition("cp-group", 0), new OffsetAndMetadata(2));
    broker.admin().alterConsumerGroupOffsets("cp-group", two).all().get();
    try (Task task = new Task("cp-group")) {
      assertThat(task.read(2)).containsExactly("2", "3");
      task.checkpoint();
    }
    store.clear();
    try (Task task = new Task("cp-group")) {
      eventually(
          () -> assertThat(faults).extracting(Fault::kind).contains(Fault.Kind.UNRECOVERABLE));
      assertThat(task.reader.position()).isNull();
    }
    broker.admin().alterConsumerGroupOffsets("cp-group", two).all().get();
    try (Task task = new Task("cp-group")) {
      assertThat(task.read(1)).containsExactly("2");
    }
  }

  @Test
  void passesOverTombstonesAndTransactionMarkers() throws Exception {
    broker.createTopic("cp-markers", 1);
    try (KafkaProducer<byte[], byte[]> producer =
        broker.producer(Map.of("transactional.id", "cp-markers"))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("cp-markers", "a".getBytes(UTF_8))).get();
      producer.send(new ProducerRecord<>("cp-markers", new byte[1], null)).get();
      producer.commitTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("cp-markers", "aborted".getBytes(UTF_8))).get();
      producer.abortTransaction();
    }
    try (Task task = new Task("cp-markers")) {
      assertThat(task.read(1)).containsExactly("a");
      eventually(
          () -> {
            assertThat(task.reader.poll()).isNull();
            store.putAll(task.reader.position());
            assertThat(store).containsEntry("cp-markers/0", "5");
          });
    }
  }

  @Test
  void hasNoPositionPastABadRecordUntilItsLetterIsWritten() throws Exception {
    topic("cp-bad", 1, List.of("a", "bad", "b"));
    try (Task task = new Task("cp-bad")) {
      task.read(1);
      task.checkpoint();
      assertThat(store).containsEntry("cp-bad/0", "1");
      assertThat(faults).isEmpty();
      assertThat(task.read(1)).containsExactly("b");
      assertThat(task.reader.position()).isNull();
      broker.createTopic("cp-bad-dead", 1);
      task.checkpoint();
      assertThat(broker.messages("cp-bad-dead")).containsExactly("bad");
      assertThat(store).containsEntry("cp-bad/0", "3");
    }
  }

  @Test
  void hasNoPositionPastRejectedRecordsUntilAllTheirLettersAreWritten() throws Exception {
    topic("cp-many", 1, numbers(0, 3000));
    try (Task task = new Task("cp-many")) {
      task.checkpoint();
      eventually(
          () -> {
            for (SourceRecord next; (next = task.reader.poll()) != null; ) {
              task.reader.reject(next, "it is late");
              task.records.add(next);
            }
            assertThat(task.records).hasSize(3000);
          });
      assertThat(task.reader.position()).isNull();
      broker.createTopic("cp-many-dead", 1);
      task.checkpoint();
      assertThat(broker.messages("cp-many-dead")).isEqualTo(numbers(0, 3000));
      assertThat(store).containsEntry("cp-many/0", "3000");
      assertThat(faults).filteredOn(fault -> fault.kind() == Fault.Kind.BAD_RECORD).hasSize(3000);
    }
  }

  @Test
  void aCommitThatFailsIsOnlyAWarningAndALaterOneMakesUpForIt() throws Exception {
    topic("cp-refused", 1, numbers(0, 3));
    broker.createTopic("cp-refused-other", 1);
    broker.send("cp-refused-other", List.of("joined"));
    SourceSettings other =
        new SourceSettings(
            brokers, List.of("cp-refused-other"), "cp-refused", start, "none", Map.of(), true);
    try (Task task = new Task("cp-refused")) {
      // A group that has a member takes no commit from outside.
      try (SourceDriver member = new SourceDriver(other)) {
        member.topology = text -> SourceDriver.Answer.HOLD;
        member.until(() -> assertThat(member.emitted).isNotEmpty());
        task.read(1);
        eventually(
            () -> {
              task.checkpoint();
              assertThat(faults).isNotEmpty();
            });
        assertThat(faults.get(0).kind()).isEqualTo(Fault.Kind.UNAVAILABLE);
        assertThat(faults.get(0)).hasMessageStartingWith("cannot commit");
        assertThat(task.reader.outage()).isNull();
        assertThat(task.read(2)).containsExactly("1", "2");
        assertThat(broker.committed("cp-refused")).isZero();
      }
      eventually(
          () -> {
            task.checkpoint();
            assertThat(broker.committed("cp-refused")).isEqualTo(3);
          });
    }
  }

  @Test
  void storedPositionsNeedNoBroker() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      brokers = "127.0.0.1:" + silent.getLocalPort();
      store.put("cp-away/0", "7");
      try (Task task = new Task("cp-away")) {
        assertThat(task.reader.position()).isEmpty();
      }
    }
  }

  @Test
  void anotherTaskWritesADeadLetterOrSaysThatTheRecordHasExpired() throws Exception {
    topic("cp-rejects", 1, numbers(0, 4));
    broker.createTopic("cp-rejects-dead", 1);
    try (Task task = new Task("cp-rejects");
        Rejects rejects = source("cp-rejects").rejects(context(0, 1))) {
      task.read(4);
      TopicPartition partition = new TopicPartition("cp-rejects", 0);
      broker.admin().deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1))).all().get();
      for (int i : new int[] {2, 3, 0, 1}) {
        rejects.setAside(task.records.get(i).split(), task.records.get(i).offset(), "no");
      }
    }
    assertThat(broker.messages("cp-rejects-dead")).containsExactly("2", "3", "1");
    assertThat(
            broker.records("cp-rejects-dead").get(0).headers().lastHeader("conch.offset").value())
        .asString(UTF_8)
        .isEqualTo("2");
    assertThat(faults).extracting(Fault::kind).hasSize(4).containsOnly(Fault.Kind.GIVEN_UP);
    assertThat(faults.get(2).getMessage()).contains("offset 0: no; it has expired");
  }
}
