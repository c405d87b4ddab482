package dev.conch.kafka;

import dev.conch.connector.Fault;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** Reads what the consumer group assigns, from the group's offsets. */
final class GroupAssignment implements Assignment {
  private static final long COMMIT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Longer than a group waits for a member that was killed. */
  private static final long JOIN_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final Consumer<byte[], byte[]> consumer;
  private final SourceSettings settings;
  private final KafkaClients clients;
  private final Intake intake;
  private final FirstStart start;
  private final Partitions partitions;
  private long commitAt = System.nanoTime();
  private long joinBy;

  GroupAssignment(
      Consumer<byte[], byte[]> consumer,
      SourceSettings settings,
      KafkaClients clients,
      Intake intake,
      Trouble committing) {
    this.consumer = consumer;
    this.settings = settings;
    this.clients = clients;
    this.intake = intake;
    start = new FirstStart(consumer, settings);
    partitions = new Partitions(consumer, start, clients, committing);
  }

  @Override
  public void found(Set<TopicPartition> all) {
    if (consumer.subscription().isEmpty()) {
      consumer.subscribe(settings.topics(), partitions);
      joinBy = System.nanoTime() + JOIN_NANOS;
    } else if (consumer.groupMetadata().generationId() < 0 && System.nanoTime() - joinBy > 0) {
      // As when there are fewer brokers than offsets.topic.replication.factor asks for.
      throw clients.fault(
          Fault.Kind.UNAVAILABLE,
          "the group '%s' has no coordinator, or is still rebalancing; still trying"
              .formatted(settings.group()));
    }
  }

  @Override
  public void noteStart(Set<TopicPartition> all, List<String> missingTopics) {
    start.find(all, missingTopics);
    if (consumer.subscription().isEmpty()) {
      start.commitBeforeJoining();
    }
  }

  @Override
  public boolean isKnown() {
    return partitions.areAssigned();
  }

  @Override
  public void beforePoll() {
    if (start.isPending() && !consumer.assignment().isEmpty()) {
      // The commit failed as they were assigned. Joining anew tries it again.
      consumer.unsubscribe();
    }
  }

  @Override
  public void take(ConsumerRecords<byte[], byte[]> records) {
    for (TopicPartition partition : records.partitions()) {
      List<ConsumerRecord<byte[], byte[]>> some = records.records(partition);
      intake.take(some, partitions.offsets(partition, some.get(0).offset()));
    }
  }

  @Override
  public void commit(boolean active) {
    long now = System.nanoTime();
    if (!active || now - commitAt >= 0) {
      commitAt = now + COMMIT_NANOS;
      partitions.commit();
    }
  }

  @Override
  public void leave() {
    partitions.leave();
  }
}
