package dev.conch.kafka;

import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** Decides which partitions a task reads, and from where. It lives on the reader's thread. */
interface Assignment {
  /**
   * Applies {@code start} to the topics that were never read. All that a missing one will hold
   * comes after the start.
   */
  void noteStart(Set<TopicPartition> all, List<String> missingTopics);

  /** Every topic is there, with these partitions. It is said again every few seconds. */
  void found(Set<TopicPartition> all);

  /** Whether the consumer has the partitions that are the task's, which may be none. */
  boolean isKnown();

  default void beforePoll() {}

  void take(ConsumerRecords<byte[], byte[]> records);

  /** Starts a commit, if one is due. */
  void commit(boolean active);

  /** Makes the last commit. */
  void leave();
}
