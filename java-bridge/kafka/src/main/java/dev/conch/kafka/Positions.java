package dev.conch.kafka;

import dev.conch.connector.TaskContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The next offset that a task will poll in each of its partitions. It is stored under the key
 * {@code TOPIC/PARTITION}. The reader's thread pins the start and reads the checkpoint, and all
 * else belongs to the task's thread.
 */
final class Positions {
  /**
   * The offsets of one checkpoint.
   *
   * @param number tells it from an earlier one with the same offsets, since Kafka forgets offsets
   *     that are not committed again
   */
  record Snapshot(long number, Map<TopicPartition, Long> offsets) {}

  private final List<String> topics;
  private final TaskContext context;
  private final Map<TopicPartition, Long> stored = new HashMap<>();
  private final Map<TopicPartition, Long> passed = new HashMap<>();

  /** Records come in runs of one partition, so only the end of a run goes into the map. */
  private @Nullable TopicPartition current;

  private long next;
  private Snapshot last;
  private volatile @Nullable Map<TopicPartition, Long> start;
  private volatile @Nullable Snapshot checkpoint;

  Positions(List<String> topics, TaskContext context) {
    this.topics = topics;
    this.context = context;
    Map<String, String> all = context.positions();
    if (all != null) {
      all.forEach(
          (key, offset) -> {
            int slash = key.indexOf('/');
            if (slash > 0 && topics.contains(key.substring(0, slash))) {
              int partition = Integer.parseInt(key.substring(slash + 1));
              stored.put(
                  new TopicPartition(key.substring(0, slash), partition), Long.parseLong(offset));
            }
          });
    }
    last = new Snapshot(0, stored);
    start = topics.stream().allMatch(this::isStored) ? stored : null;
  }

  boolean isStored(String topic) {
    return stored.keySet().stream().anyMatch(partition -> partition.topic().equals(topic));
  }

  /** Each topic begins at another task, so that topics of one partition are spread too. */
  boolean owns(TopicPartition partition) {
    int turn = topics.indexOf(partition.topic()) + partition.partition();
    return turn % context.taskCount() == context.taskIndex();
  }

  /** Null until it is known. A partition that it lacks is newer, and is read from its beginning. */
  @Nullable Map<TopicPartition, Long> start() {
    return start;
  }

  /** Adds the start of the topics that are not stored. */
  void pin(Map<TopicPartition, Long> offsets) {
    Map<TopicPartition, Long> all = new HashMap<>(offsets);
    all.putAll(stored);
    start = all;
    context.wake().run();
  }

  void pass(String topic, int partition, long offset) {
    if (current == null || current.partition() != partition || !current.topic().equals(topic)) {
      noteRun();
      current = new TopicPartition(topic, partition);
    }
    next = offset + 1;
  }

  private void noteRun() {
    if (current != null) {
      passed.put(current, next);
    }
  }

  /** What has changed since the last call, in the stored form. Null until the start is known. */
  @Nullable Map<String, @Nullable String> changes() {
    Map<TopicPartition, Long> first = start;
    if (first == null) {
      return null;
    }
    Map<TopicPartition, Long> offsets = new HashMap<>(first);
    offsets.keySet().removeIf(partition -> !owns(partition));
    noteRun();
    offsets.putAll(passed);
    Map<String, @Nullable String> changes = new HashMap<>();
    offsets.forEach(
        (partition, offset) -> {
          if (!offset.equals(last.offsets().get(partition))) {
            changes.put(partition.topic() + "/" + partition.partition(), offset.toString());
          }
        });
    last = new Snapshot(last.number() + 1, offsets);
    return changes;
  }

  /** The last {@link #changes} are in the store. */
  void checkpointed() {
    checkpoint = last;
  }

  @Nullable Snapshot checkpoint() {
    return checkpoint;
  }
}
