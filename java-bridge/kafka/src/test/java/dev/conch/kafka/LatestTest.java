package dev.conch.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class LatestTest {
  private static Broker broker;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = Broker.shared();
  }

  private static SourceSettings latest(String topic) {
    return new SourceSettings(
        broker.address(),
        List.of(topic),
        topic,
        SourceSettings.Start.LATEST,
        "dead",
        Map.of("metadata.max.age.ms", "200"),
        true);
  }

  private static SourceSettings withAnOldRecord(String topic) throws Exception {
    broker.createTopic(topic, 1);
    broker.send(topic, List.of("old"));
    return latest(topic);
  }

  private static void startOnce(SourceSettings settings) {
    try (SourceDriver task = new SourceDriver(settings)) {
      task.until(() -> assertThat(broker.committed(settings.group())).isOne());
    }
  }

  private static void addPartition(String topic) throws Exception {
    broker.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();
    broker.awaitPartitions(topic, 2);
  }

  @Test
  void aFirstStartThatReadsNothingSkipsNothingBeforeTheSecond() throws Exception {
    SourceSettings settings = withAnOldRecord("brief");
    startOnce(settings);
    broker.send("brief", List.of("new"));
    try (SourceDriver task = new SourceDriver(settings)) {
      task.until(() -> assertThat(task.emitted).containsExactly("new"));
    }
  }

  @Test
  void aFirstStartCountsEvenIfItIsClosedAtOnce() throws Exception {
    // The group's coordinator is ready once another group has used it.
    startOnce(withAnOldRecord("warm"));
    new SourceDriver(withAnOldRecord("instant")).close();
    Fixtures.eventually(() -> assertThat(broker.committed("instant")).isOne());
  }

  @Test
  void aPartitionAddedWhileStoppedIsReadFromItsBeginning() throws Exception {
    SourceSettings settings = withAnOldRecord("grown");
    startOnce(settings);
    addPartition("grown");
    broker.send("grown", List.of("a", "b"));
    try (SourceDriver task = new SourceDriver(settings)) {
      task.until(() -> assertThat(task.emitted).containsExactlyInAnyOrder("a", "b"));
    }
  }

  @Test
  void aPartitionAddedWhileRunningIsReadFromItsBeginning() throws Exception {
    SourceSettings settings = withAnOldRecord("growing");
    try (SourceDriver member = new SourceDriver(settings);
        SourceDriver outsider = new SourceDriver(settings.outsideGroup())) {
      outsider.until(
          () -> {
            broker.send("growing", List.of("ping"));
            assertThat(outsider.emitted).contains("ping");
          });
      member.until(() -> assertThat(broker.committed("growing")).isPositive());
      addPartition("growing");
      broker.send("growing", List.of("a", "b"));
      for (SourceDriver task : List.of(member, outsider)) {
        task.until(() -> assertThat(task.emitted).contains("a", "b").doesNotContain("old"));
      }
    }
  }

  @Test
  void anOffsetThatRetentionHasPassedGoesOnAtTheEarliestRecord() throws Exception {
    SourceSettings settings = withAnOldRecord("expired");
    startOnce(settings);
    broker.send("expired", List.of("gone", "kept", "also kept"));
    broker
        .admin()
        .deleteRecords(Map.of(new TopicPartition("expired", 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();
    try (SourceDriver task = new SourceDriver(settings)) {
      task.until(() -> assertThat(task.emitted).containsExactly("kept", "also kept"));
    }
  }

  @Test
  void aTopicMadeAfterTheStartIsReadWhole() throws Exception {
    try (SourceDriver task = new SourceDriver(latest("awaited"))) {
      task.until(() -> assertThat(task.errors()).anyMatch(e -> e.contains("no such topic")));
      withAnOldRecord("awaited");
      task.until(() -> assertThat(task.emitted).containsExactly("old"));
    }
  }

  @Test
  void aGroupWithMembersOnAnotherTopicStartsAtTheEndOfThisOne() throws Exception {
    withAnOldRecord("busy");
    withAnOldRecord("second");
    // With the others' short metadata.max.age.ms, the group's leader often leaves "second"
    // unassigned.
    Function<String, SourceSettings> inOneGroup =
        topic ->
            new SourceSettings(
                broker.address(),
                List.of(topic),
                "busy",
                SourceSettings.Start.LATEST,
                "dead",
                Map.of(),
                true);
    try (SourceDriver member = new SourceDriver(inOneGroup.apply("busy"))) {
      member.until(() -> assertThat(broker.committed("busy")).isOne());
      broker.send("busy", List.of("joined"));
      member.until(() -> assertThat(broker.committed("busy")).isEqualTo(2));
      try (SourceDriver task = new SourceDriver(inOneGroup.apply("second"))) {
        task.until(() -> assertThat(broker.committed("busy")).isEqualTo(3));
        broker.send("second", List.of("new"));
        task.until(() -> assertThat(task.emitted).containsExactly("new"));
      }
    }
  }
}
