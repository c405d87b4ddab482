package dev.conch.kafka;

import static dev.conch.kafka.Fixtures.eventually;
import static dev.conch.kafka.Fixtures.numbers;
import static dev.conch.kafka.SourceDriver.Answer.ACK;
import static dev.conch.kafka.SourceDriver.Answer.FAIL;
import static dev.conch.kafka.SourceDriver.Answer.HOLD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.conch.connector.TaskStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class KafkaSourceTest {
  private static Broker broker;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = Broker.shared();
  }

  private static SourceSettings topic(String name, int partitions, List<String> messages)
      throws Exception {
    broker.createTopic(name, partitions);
    broker.send(name, messages);
    return SourceDriver.settings(broker.address(), name, Map.of());
  }

  private static void awaitCommitted(String group, long offsets) {
    eventually(() -> assertThat(broker.committed(group)).isEqualTo(offsets));
  }

  private static List<String> members(String group) throws Exception {
    return broker
        .admin()
        .describeConsumerGroups(List.of(group))
        .all()
        .get()
        .get(group)
        .members()
        .stream()
        .map(MemberDescription::consumerId)
        .toList();
  }

  @Test
  void commitsUpToTheFirstUnackedRecordAndResumesThere() throws Exception {
    SourceSettings settings = topic("resume", 1, numbers(0, 20_000));
    try (SourceDriver task = new SourceDriver(settings)) {
      task.topology = text -> text.equals("7") ? HOLD : ACK;
      task.until(() -> assertThat(task.emitted).hasSize(20_000));
      awaitCommitted("resume", 7);
    }
    assertThat(broker.committed("resume")).isEqualTo(7);
    try (SourceDriver task = new SourceDriver(settings)) {
      task.until(() -> assertThat(task.emitted).isEqualTo(numbers(7, 20_000)));
    }
    assertThat(broker.committed("resume")).as("after closing").isEqualTo(20_000);
  }

  @Test
  void commitsPastAbortedRecordsMarkersAndTombstones() throws Exception {
    SourceSettings settings = topic("gaps", 1, List.of("\uFEFFfirst", ""));
    try (var producer = broker.producer(Map.of("transactional.id", "gaps"))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("gaps", "aborted".getBytes(UTF_8))).get();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("gaps", new byte[] {1}, null)).get();
      producer.send(new ProducerRecord<>("gaps", "last".getBytes(UTF_8))).get();
      producer.commitTransaction();
    }
    try (SourceDriver task = new SourceDriver(settings)) {
      task.until(() -> assertThat(task.emitted).containsExactly("first", "", "last"));
      awaitCommitted("gaps", 7);
    }
  }

  @Test
  void setsAsideWholeWhatDoesNotDecodeOrKeepsFailing() throws Exception {
    SourceSettings settings = topic("poison", 1, List.of("bad", "failing"));
    broker.createTopic("poison-dead", 1);
    byte[] latin1 = {'c', 'a', 'f', (byte) 0xE9};
    long timestamp = System.currentTimeMillis() - 60_000;
    try (var producer = broker.producer(Map.of())) {
      var record = new ProducerRecord<>("poison", 0, timestamp, new byte[] {9}, latin1);
      record.headers().add("trace", "abc".getBytes(UTF_8));
      producer.send(record).get();
    }
    broker.send("poison", List.of("good"));
    try (SourceDriver task = new SourceDriver(settings)) {
      task.topology = text -> text.equals("failing") ? FAIL : ACK;
      task.until(() -> assertThat(broker.committed("poison")).isEqualTo(4));

      assertThat(task.emitted).containsExactlyInAnyOrder("failing", "good", "failing", "failing");
      assertThat(task.status())
          .isEqualTo(new TaskStatus(null, 0, 0, false, null, new TaskStatus.Progress(0, -1, 2, 1)));
      assertThat(task.errors())
          .contains(
              "GIVEN_UP Kafka topic 'poison', partition 0, offset 1: given up after 3 failures"
                  + " (conch.max.failures); it is set aside for 'poison-dead'");
    }
    var letters = broker.records("poison-dead");
    assertThat(letters)
        .extracting(letter -> letter.value())
        .containsExactly("bad".getBytes(UTF_8), latin1, "failing".getBytes(UTF_8));
    assertThat(letters.get(1).key()).containsExactly(9);
    assertThat(letters.get(1).timestamp()).isEqualTo(timestamp);
    assertThat(letters.get(1).headers())
        .extracting(header -> header.key() + "=" + new String(header.value(), UTF_8))
        .containsExactly(
            "trace=abc",
            "conch.topic=poison",
            "conch.partition=0",
            "conch.offset=2",
            "conch.cause=the message is not UTF-8",
            "conch.group=poison");
  }

  @Test
  void aMissingDeadLetterTopicHoldsBackTheCommitAndNothingElse() throws Exception {
    try (SourceDriver task = new SourceDriver(topic("orphan", 1, List.of("a", "bad", "b")))) {
      task.until(() -> assertThat(task.errors()).anyMatch(e -> e.matches(".*'orphan-dead' at .*")));
      task.until(() -> assertThat(task.emitted).containsExactly("a", "b"));
      awaitCommitted("orphan", 1);

      broker.createTopic("orphan-dead", 1);
      awaitCommitted("orphan", 3);
      assertThat(broker.messages("orphan-dead")).containsExactly("bad");
    }
  }

  @Test
  void aRefusedDeadLetterIsNotCommittedAndLetsOthersPass() throws Exception {
    broker.createTopic("strict-dead", 1, Map.of("cleanup.policy", "compact"));
    try (SourceDriver task =
        new SourceDriver(topic("strict", 1, List.of("a", "bad, with no key")))) {
      task.until(() -> assertThat(task.errors()).anyMatch(e -> e.contains("1 was refused")));
      try (var producer = broker.producer(Map.of())) {
        producer.send(new ProducerRecord<>("strict", new byte[] {1}, "bad".getBytes(UTF_8))).get();
      }
      task.until(() -> assertThat(broker.messages("strict-dead")).containsExactly("bad"));
    }
    assertThat(broker.committed("strict")).isEqualTo(1);
  }

  @Test
  void timeoutsOfEveryRecordSetNoneAside() throws Exception {
    // With no time allowed, each failure is a timeout.
    Map<String, Object> conf = Map.of("topology.message.timeout.secs", 0, "conch.max.failures", 1);
    try (SourceDriver task = new SourceDriver(topic("outage", 1, numbers(0, 50)), conf, 0, 1)) {
      task.topology = text -> FAIL;
      task.until(() -> assertThat(task.emitted).hasSizeGreaterThanOrEqualTo(150));
      task.topology = text -> ACK;
      task.until(() -> assertThat(broker.committed("outage")).isEqualTo(50));
      assertThat(task.status().progress().givenUp()).isZero();
    }
  }

  @Test
  void staysInItsGroupWhileStormAsksForNothingAndCommitsWhenInactive() throws Exception {
    topic("patient", 1, numbers(0, 20_000));
    var settings =
        SourceDriver.settings(broker.address(), "patient", Map.of("max.poll.interval.ms", "3000"));
    try (SourceDriver task =
        new SourceDriver(settings, Map.of("topology.max.spout.pending", 10), 0, 1)) {
      task.topology = text -> HOLD;
      task.until(() -> assertThat(task.emitted).hasSize(10));
      List<String> members = members("patient");
      await()
          .during(Duration.ofSeconds(5))
          .atMost(Duration.ofSeconds(30))
          .until(() -> members("patient").equals(members));

      task.source.deactivate();
      task.ackHeld();
      awaitCommitted("patient", 10);

      task.source.activate();
      task.topology = text -> ACK;
      task.until(() -> assertThat(task.emitted).isEqualTo(numbers(0, 20_000)));
    }
  }

  @Test
  void acksForARevokedPartitionCommitNothing() throws Exception {
    SourceSettings settings = topic("moving", 2, numbers(0, 20));
    try (SourceDriver first = new SourceDriver(settings)) {
      first.topology = text -> HOLD;
      first.until(() -> assertThat(first.emitted).hasSize(20));
      try (SourceDriver second = new SourceDriver(settings)) {
        second.topology = text -> HOLD;
        second.until(() -> assertThat(second.emitted).hasSize(10));
        first.ackHeld();
        awaitCommitted("moving", 10);
      }
      first.topology = text -> ACK;
      first.until(() -> assertThat(first.emitted).hasSize(30));
      awaitCommitted("moving", 20);
    }
  }

  @Test
  void faultsQuoteARecordOnlyWhenAsked() throws Exception {
    var settings = topic("cards", 1, List.of("bad 4111", "odd 4111")).outsideGroup();
    try (SourceDriver quiet = new SourceDriver(settings);
        SourceDriver verbose =
            new SourceDriver(settings, Map.of("conch.errors.show.values", "true"), 0, 1)) {
      quiet.until(
          () ->
              assertThat(quiet.errors())
                  .filteredOn(e -> e.contains("offset"))
                  .hasSize(2)
                  .noneMatch(e -> e.contains("4111")));
      verbose.until(
          () -> assertThat(verbose.errors()).filteredOn(e -> e.contains(" 4111")).hasSize(2));
    }
  }

  @Test
  void outsideTheGroupTasksShareThePartitionsAndLeaveNoTrace() throws Exception {
    var settings = topic("local", 2, List.of("a", "b", "bad", "d")).outsideGroup();
    broker.createTopic("local-dead", 1);
    try (SourceDriver first = new SourceDriver(settings, Map.of(), 0, 3);
        SourceDriver second = new SourceDriver(settings, Map.of(), 1, 3);
        SourceDriver spare = new SourceDriver(settings, Map.of(), 2, 3)) {
      first.until(() -> assertThat(first.emitted).containsExactly("a"));
      second.until(() -> assertThat(second.emitted).containsExactly("b", "d"));
      spare.drain();
      assertThat(spare.emitted).isEmpty();
      assertThat(Stream.of(first, second, spare).flatMap(task -> task.errors().stream()))
          .contains(
              "BAD_RECORD Kafka topic 'local', partition 0, offset 1: it is bad; it is left out");
    }
    assertThat(broker.admin().listGroups().all().get())
        .extracting(GroupListing::groupId)
        .doesNotContain("local");
    assertThat(broker.records("local-dead")).isEmpty();
  }

  @Test
  void reportsAnUnknownTopicAndReadsItOnceItIsThere() throws Exception {
    try (SourceDriver task =
        new SourceDriver(SourceDriver.settings(broker.address(), "future", Map.of()))) {
      String missing =
          "UNAVAILABLE Kafka topic 'future' at %s: there is no such topic; waiting for it";
      task.until(() -> assertThat(task.errors()).contains(missing.formatted(broker.address())));
      assertThat(task.status().outage()).isEqualTo(TaskStatus.Outage.KAFKA);

      topic("future", 1, List.of("a"));
      task.until(() -> assertThat(task.emitted).containsExactly("a"));
      assertThat(task.status().outage()).isNull();
    }
  }
}
