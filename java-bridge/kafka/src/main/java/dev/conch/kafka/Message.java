package dev.conch.kafka;

import dev.conch.connector.SourceRecord;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record that was read and is not settled. */
final class Message implements SourceRecord {
  /** About what the objects around a record's bytes take. */
  private static final int OVERHEAD_BYTES = 400;

  final ConsumerRecord<byte[], byte[]> record;

  /** Null unless the group assigned its partition. */
  final @Nullable Offsets offsets;

  /** An estimate of its memory, with the value both as bytes and decoded. */
  final long bytes;

  List<@Nullable Object> values = List.of();

  /** Why it does not decode, or null if it does. */
  @Nullable String refusal;

  /** Whether it only moves a position, and gives no tuple. */
  boolean skipped;

  Message(ConsumerRecord<byte[], byte[]> record, @Nullable Offsets offsets) {
    this.record = record;
    this.offsets = offsets;
    long size = OVERHEAD_BYTES + length(record.key()) + 2L * length(record.value());
    for (Header header : record.headers()) {
      size += length(header.value());
    }
    this.bytes = size;
  }

  static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  @Override
  public List<@Nullable Object> values() {
    return values;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  boolean isRevoked() {
    return offsets != null && offsets.isRevoked();
  }

  @Override
  public long split() {
    return split(record.topic(), record.partition());
  }

  static long split(TopicPartition partition) {
    return split(partition.topic(), partition.partition());
  }

  /** It names the topic too, since a checkpoint can outlast a change of the source's topic. */
  private static long split(String topic, int partition) {
    return (long) topic.hashCode() << Integer.SIZE | partition;
  }

  @Override
  public OptionalLong timestamp() {
    return record.timestamp() < 0 ? OptionalLong.empty() : OptionalLong.of(record.timestamp());
  }

  @Override
  public long offset() {
    return record.offset();
  }

  @Override
  public String place() {
    return place(record.topic(), record.partition(), record.offset());
  }

  static String place(String topic, int partition, long offset) {
    return "Kafka topic '%s', partition %d, offset %d".formatted(topic, partition, offset);
  }
}
