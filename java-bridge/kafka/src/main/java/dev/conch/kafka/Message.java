package dev.conch.kafka;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record that was read and is not settled. It is its tuple's message id. */
final class Message {
  /** About what the objects around a record's bytes take. */
  private static final int OVERHEAD_BYTES = 400;

  final ConsumerRecord<byte[], byte[]> record;
  final Offsets offsets;

  /** An estimate of its memory, with the value both as bytes and decoded. */
  final long bytes;

  List<@Nullable Object> values = List.of();

  // Kept by Retries.
  long emittedAt;
  long dueAt;
  int failures;
  int timeouts;
  int loneTimeouts;

  Message(ConsumerRecord<byte[], byte[]> record, Offsets offsets) {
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
  public String toString() {
    return "Kafka topic '%s', partition %d, offset %d"
        .formatted(record.topic(), record.partition(), record.offset());
  }
}
