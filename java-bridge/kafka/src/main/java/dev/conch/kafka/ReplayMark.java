package dev.conch.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Says that a group's dead letters before an offset were sent back. It is a tombstone in their own
 * partition, so it lasts as long as they do, where a committed offset would expire in a week. That
 * is a stored format.
 */
record ReplayMark(String group, long next) {
  private static final String HEADER = "conch.replayed";

  ProducerRecord<byte[], byte[]> write(TopicPartition partition) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(partition.topic(), partition.partition(), group.getBytes(UTF_8), null);
    record.headers().add(HEADER, Long.toString(next).getBytes(UTF_8));
    return record;
  }

  /** Null if the record is no mark. A letter cannot pass for one, since it has more headers. */
  static @Nullable ReplayMark read(ConsumerRecord<byte[], byte[]> record) {
    Header[] headers = record.headers().toArray();
    if (headers.length != 1
        || !headers[0].key().equals(HEADER)
        || headers[0].value() == null
        || record.key() == null) {
      return null;
    }
    String next = new String(headers[0].value(), UTF_8);
    return next.matches("\\d{1,18}")
        ? new ReplayMark(new String(record.key(), UTF_8), Long.parseLong(next))
        : null;
  }
}
