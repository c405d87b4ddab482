package dev.conch.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/**
 * Applies {@code start}, once for each topic. Kafka's {@code auto.offset.reset=latest} would also
 * skip the records of a new partition, and those after an offset that is out of range.
 */
final class FirstStart {
  private static final Duration WAIT = Duration.ofSeconds(2);

  private final Consumer<byte[], byte[]> consumer;
  private final SourceSettings.Start start;
  private final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
  private final Set<String> pending = new HashSet<>();

  FirstStart(Consumer<byte[], byte[]> consumer, SourceSettings settings) {
    this.consumer = consumer;
    start = settings.start();
    if (!start.equals(SourceSettings.Start.EARLIEST)) {
      pending.addAll(settings.topics());
    }
  }

  /** Where the partitions begin. One with no record from the start's time on begins at its end. */
  static Map<TopicPartition, Long> offsets(
      Consumer<?, ?> consumer, SourceSettings.Start start, Collection<TopicPartition> partitions) {
    if (start.equals(SourceSettings.Start.EARLIEST)) {
      return consumer.beginningOffsets(partitions, WAIT);
    }
    // The ends come first, so that a record that arrives between the two requests is not skipped.
    Map<TopicPartition, Long> offsets = new HashMap<>(consumer.endOffsets(partitions, WAIT));
    if (!start.equals(SourceSettings.Start.LATEST)) {
      Map<TopicPartition, Long> times = new HashMap<>();
      partitions.forEach(partition -> times.put(partition, start.millis()));
      consumer
          .offsetsForTimes(times, WAIT)
          .forEach(
              (partition, first) -> {
                if (first != null) {
                  offsets.put(partition, first.offset());
                }
              });
    }
    return offsets;
  }

  /** The group's offsets, without the partitions for which it has none. */
  static Map<TopicPartition, OffsetAndMetadata> committed(
      Consumer<?, ?> consumer, Set<TopicPartition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> committed =
        new HashMap<>(consumer.committed(partitions, WAIT));
    committed.values().removeIf(Objects::isNull);
    return committed;
  }

  static Set<String> topics(Collection<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet());
  }

  /** Whether reading now could give records from before the start. */
  boolean isPending() {
    return !pending.isEmpty();
  }

  /** Notes where the partitions begin, the first time that it is called. */
  void find(Set<TopicPartition> all, List<String> missingTopics) {
    missingTopics.forEach(pending::remove);
    if (isPending() && offsets.isEmpty()) {
      offsets(consumer, start, all)
          .forEach((partition, first) -> offsets.put(partition, new OffsetAndMetadata(first)));
    }
    offsets.keySet().removeIf(partition -> !pending.contains(partition.topic()));
  }

  /** Commits those in one request, but for the topics that the group has read before. */
  void commit() {
    if (isPending()) {
      Set<String> read = topics(committed(consumer, offsets.keySet()).keySet());
      Map<TopicPartition, OffsetAndMetadata> unread = new HashMap<>(offsets);
      unread.keySet().removeIf(partition -> read.contains(partition.topic()));
      if (!unread.isEmpty()) {
        consumer.commitSync(unread, WAIT);
      }
      pending.clear();
    }
  }

  /** Joining takes seconds, and a source that is stopped meanwhile has started all the same. */
  void commitBeforeJoining() {
    try {
      commit();
    } catch (CommitFailedException | RebalanceInProgressException hasMembers) {
      // Only a member may commit for this group, so it is done when partitions are assigned.
    }
  }
}
