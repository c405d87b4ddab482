package dev.conch.kafka;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskContext;
import dev.conch.kafka.SourceSettings.Start;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads the partitions that fall to a task by their number, from its {@link Positions}. The task is
 * no member of the group, and commits to it only so that its lag can be seen.
 */
final class FixedAssignment implements Assignment {
  private static final Duration WAIT = Duration.ofSeconds(2);

  private final Consumer<byte[], byte[]> consumer;
  private final SourceSettings settings;
  private final TaskContext context;
  private final KafkaClients clients;
  private final Intake intake;
  private final Positions positions;
  private final Trouble trouble;

  /** The metadata of its commits. It is a stored format. */
  private final String mark;

  private Positions.@Nullable Snapshot sent;
  private Positions.@Nullable Snapshot confirmed;
  private boolean committing;
  private boolean refused;
  private boolean known;

  FixedAssignment(
      Consumer<byte[], byte[]> consumer,
      SourceSettings settings,
      TaskContext context,
      KafkaClients clients,
      Intake intake,
      Positions positions) {
    this.consumer = consumer;
    this.settings = settings;
    this.context = context;
    this.clients = clients;
    this.intake = intake;
    this.positions = positions;
    trouble = new Trouble(context.faults());
    mark = "conch checkpoint of " + context.topology() + "/" + context.component();
  }

  @Override
  public void found(Set<TopicPartition> all) {
    Map<TopicPartition, Long> start = positions.start();
    Set<TopicPartition> before = Set.copyOf(consumer.assignment());
    List<TopicPartition> mine = all.stream().filter(positions::owns).toList();
    known = start != null;
    if (start == null || before.containsAll(mine)) {
      return;
    }
    // A partition that stays assigned keeps its place. One that drops out would lose it.
    Set<TopicPartition> wanted = new HashSet<>(before);
    wanted.addAll(mine);
    consumer.assign(wanted);
    for (TopicPartition partition : mine) {
      if (before.contains(partition)) {
        continue;
      }
      Long offset = start.get(partition);
      if (offset == null) {
        consumer.seekToBeginning(List.of(partition));
      } else {
        consumer.seek(partition, offset);
      }
    }
  }

  @Override
  public boolean isKnown() {
    return known;
  }

  @Override
  public void noteStart(Set<TopicPartition> all, List<String> missingTopics) {
    if (positions.start() != null || refused) {
      return;
    }
    Set<TopicPartition> unstored = new HashSet<>(all);
    unstored.removeIf(partition -> positions.isStored(partition.topic()));
    Map<TopicPartition, OffsetAndMetadata> committed =
        settings.joinGroup() && !unstored.isEmpty()
            ? FirstStart.committed(consumer, unstored)
            : Map.of();
    if (committed.values().stream().anyMatch(offset -> mark.equals(offset.metadata()))) {
      refused = true;
      String problem =
          "the group '%s' has offsets from a checkpoint that the store no longer has, so the state"
              + " of the records before them is gone: restore the store, or start afresh with"
              + " another 'group' or by resetting this one's offsets";
      context
          .faults()
          .accept(clients.fault(Fault.Kind.UNRECOVERABLE, problem.formatted(settings.group())));
      return;
    }
    Set<String> read = FirstStart.topics(committed.keySet());
    Map<TopicPartition, Long> start = new HashMap<>();
    unstored.stream()
        .collect(
            Collectors.groupingBy(
                each -> read.contains(each.topic()) ? Start.EARLIEST : settings.start()))
        .forEach((from, some) -> start.putAll(FirstStart.offsets(consumer, from, some)));
    committed.forEach((partition, offset) -> start.put(partition, offset.offset()));
    // One stored position is enough to say that a topic's start is past.
    missingTopics.forEach(topic -> start.put(new TopicPartition(topic, 0), 0L));
    positions.pin(start);
  }

  @Override
  public void take(ConsumerRecords<byte[], byte[]> records) {
    for (TopicPartition partition : records.partitions()) {
      intake.takeInOrder(records.records(partition));
    }
    records.nextOffsets().forEach((partition, next) -> passOver(records, partition, next.offset()));
  }

  /** Transaction markers and aborted records are passed over as a tombstone in their place is. */
  private void passOver(
      ConsumerRecords<byte[], byte[]> records, TopicPartition partition, long next) {
    List<ConsumerRecord<byte[], byte[]>> some = records.records(partition);
    if (some.isEmpty() || some.get(some.size() - 1).offset() < next - 1) {
      intake.passOver(partition, next - 1);
    }
  }

  @Override
  public void commit(boolean active) {
    Positions.Snapshot stored = positions.checkpoint();
    if (committing || Objects.equals(stored, sent)) {
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> offsets = marked(stored);
    if (offsets.isEmpty()) {
      return;
    }
    long began = System.nanoTime();
    sent = stored;
    committing = true;
    try {
      consumer.commitAsync(
          offsets,
          (ignored, error) -> {
            committing = false;
            if (error == null) {
              confirmed = stored;
              trouble.clear();
            } else {
              warn(error, began);
            }
          });
    } catch (KafkaException e) {
      committing = false;
      warn(e, began);
    }
  }

  @Override
  public void leave() {
    Positions.Snapshot stored = positions.checkpoint();
    Map<TopicPartition, OffsetAndMetadata> offsets = marked(stored);
    long began = System.nanoTime();
    try {
      if (!offsets.isEmpty() && !Objects.equals(stored, confirmed)) {
        consumer.commitSync(offsets, WAIT);
      }
    } catch (KafkaException e) {
      warn(e, began);
    }
  }

  private Map<TopicPartition, OffsetAndMetadata> marked(Positions.@Nullable Snapshot stored) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    if (stored != null && settings.joinGroup()) {
      stored.offsets().forEach((each, at) -> offsets.put(each, new OffsetAndMetadata(at, mark)));
      offsets.keySet().retainAll(consumer.assignment());
    }
    return offsets;
  }

  private void warn(Exception error, long began) {
    String problem = clients.explain(error).getMessage();
    trouble.note(
        new Fault(
            Fault.Kind.UNAVAILABLE,
            "cannot commit, so the group's lag looks larger than it is: " + problem),
        began);
  }
}
