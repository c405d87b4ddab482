package dev.conch.kafka;

import static dev.conch.kafka.Fixtures.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Fault;
import dev.conch.connector.Rejects;
import dev.conch.connector.SourceReader;
import dev.conch.connector.SourceRecord;
import dev.conch.connector.TaskContext;
import dev.conch.kafka.SourceSettings.Start;
import dev.conch.streams.StreamSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source of several topics. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class TopicsTest {
  private static final long NOW = System.currentTimeMillis();
  private static Broker broker;

  private final List<SourceReader> readers = new ArrayList<>();
  private final List<Fault> faults = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void startBroker() throws Exception {
    broker = Broker.shared();
  }

  @AfterEach
  void close() throws InterruptedException {
    for (SourceReader reader : readers) {
      reader.close();
    }
    readers.clear();
  }

  private static KafkaSource source(Start start, String... topics) {
    return new KafkaSource(
        new SourceSettings(
            broker.address(), List.of(topics), topics[0], start, null, Map.of(), true),
        StreamSchema.untyped("default", List.of("text")),
        text -> List.of(text));
  }

  private TaskContext context(int task, int tasks, Map<String, String> store) {
    TaskContext context =
        new TaskContext("test", "in", task, tasks, Map.of(), 16 << 20, faults::add, () -> {});
    return store == null ? context : context.withPositions(store);
  }

  private SourceReader open(KafkaSource source, TaskContext context) {
    readers.add(source.open(context));
    return readers.get(readers.size() - 1);
  }

  /** Each message is the topic's last letter and the record's time, in milliseconds from now. */
  private static void topic(String name, int... times) throws Exception {
    broker.createTopic(name, 1);
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      for (int time : times) {
        byte[] message = (name.substring(name.length() - 1) + time).getBytes(UTF_8);
        producer.send(new ProducerRecord<>(name, 0, NOW + time, null, message)).get();
      }
    }
  }

  /** Reads so many, after which there must be no more. */
  private static List<SourceRecord> read(SourceReader reader, int count) {
    List<SourceRecord> records = new ArrayList<>();
    eventually(
        () -> {
          for (SourceRecord next; (next = reader.poll()) != null; ) {
            records.add(next);
            reader.done(next);
          }
          assertThat(records).hasSize(count);
          assertThat(reader.lag()).isZero();
        });
    return records;
  }

  private static List<Object> texts(SourceReader reader, int count) {
    return read(reader, count).stream().map(record -> record.values().get(0)).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTimeIsTheStartOfEachTopicThatWasNeverRead(boolean checkpoints) throws Exception {
    String a = "timed-" + checkpoints + "-a";
    String b = "timed-" + checkpoints + "-b";
    String c = "timed-" + checkpoints + "-c";
    topic(a, 1, 5, 2, 9);
    topic(b, 1, 2);
    topic(c, 1, 7, 9);
    Map<String, String> store = checkpoints ? new HashMap<>() : null;
    SourceReader first = open(source(new Start(NOW + 5), a, b), context(0, 1, store));
    assertThat(texts(first, 3)).containsExactly("a5", "a2", "a9");
    if (checkpoints) {
      store.putAll(first.position());
      assertThat(store).isEqualTo(Map.of(a + "/0", "4", b + "/0", "2"));
    }
    close();

    broker.send(b, List.of("new"));
    SourceReader second = open(source(new Start(NOW + 8), a, b, c), context(0, 1, store));
    assertThat(texts(second, 2)).containsExactlyInAnyOrder("new", "c9");
  }

  @Test
  void tasksShareTopicsOfOnePartitionAndGoOnFromWhatWasStoredForOne() throws Exception {
    topic("shared-a", 1, 2, 3);
    topic("shared-b", 1);
    KafkaSource source = source(Start.EARLIEST, "shared-a", "shared-b");
    Map<String, String> store = Map.of("shared-a/0", "2", "gone/0", "7");

    SourceReader one = open(source, context(0, 2, store));
    SourceReader other = open(source, context(1, 2, store));

    assertThat(texts(one, 1)).containsExactly("a3");
    assertThat(texts(other, 1)).containsExactly("b1");
    assertThat(one.position()).isEqualTo(Map.of("shared-a/0", "3"));
    assertThat(other.position()).isEqualTo(Map.of("shared-b/0", "1"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itWaitsForEveryTopicAndSkipsNothingMeanwhile(boolean checkpoints) throws Exception {
    String a = "awaited-" + checkpoints + "-a";
    String b = "awaited-" + checkpoints + "-b";
    topic(a, 1);
    SourceReader reader =
        open(source(Start.LATEST, a, b), context(0, 1, checkpoints ? Map.of() : null));
    eventually(
        () ->
            assertThat(faults)
                .anyMatch(
                    fault ->
                        fault.problem().matches("Kafka topic '" + b + "' at .*no such topic.*")));
    assertThat(reader.splits()).isNull();

    broker.send(a, List.of("new"));
    topic(b, 1);

    assertThat(texts(reader, 2)).containsExactlyInAnyOrder("new", "b1");
  }

  @Test
  void aRecordThatIsFetchedAgainIsSetAsideBesideItsOwnTopic() throws Exception {
    for (String name : List.of("failed-a", "failed-b")) {
      topic(name, 1);
      topic(name + "-dead-letter");
    }
    KafkaSource source = source(Start.EARLIEST, "failed-a", "failed-b");
    TaskContext context = context(0, 1, Map.of());

    try (Rejects rejects = source.rejects(context)) {
      for (SourceRecord record : read(open(source, context), 2)) {
        rejects.setAside(record.split(), record.offset(), "no");
      }
    }

    assertThat(broker.messages("failed-a-dead-letter")).containsExactly("a1");
    assertThat(broker.messages("failed-b-dead-letter")).containsExactly("b1");
  }
}
