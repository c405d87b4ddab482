package dev.conch.kafka;

import java.util.Map;
import java.util.OptionalInt;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;

/**
 * Keeps a producer's batches within the topic's {@code max.message.bytes}, which limits a whole
 * batch. Kafka's producer splits a batch that is refused into batches of {@code batch.size} again,
 * so it sends the same batch for ever and tells nobody (KAFKA-8350).
 */
final class Batching {
  private static final int USUAL_BYTES = 64 << 10;

  /** The most that the producer reserves for a batch of one record, besides its key and value. */
  private static final int OVERHEAD_BYTES = 93;

  /** No larger record fits into what is left over of that. */
  private static final int TINY_BYTES = 10;

  /** The most that the two lengths of a header take. */
  private static final int HEADER_BYTES = 10;

  private int bytes = Integer.MAX_VALUE;
  private boolean guessing;

  /** Takes the topic's limit, if it could be read. Returns whether a new producer is needed. */
  boolean fitTo(OptionalInt limit) {
    int before = bytes;
    guessing = limit.isEmpty();
    bytes = Math.min(bytes, limit.orElse(bytes));
    return guessing || bytes < before;
  }

  /** Notes that the broker keeps refusing a batch. A new producer is needed. */
  void halve() {
    guessing = true;
    bytes /= 2;
  }

  void configure(Map<String, Object> producer) {
    bytes = Math.min(bytes, KafkaClients.number(producer, "batch.size", USUAL_BYTES));
    producer.put("batch.size", bytes);
    if (guessing) {
      // A broker takes a new producer's second batch even though it has refused the first.
      producer.putIfAbsent("max.in.flight.requests.per.connection", 1);
    }
  }

  /** Whether the record gets a batch that is larger than the others. */
  boolean isOversized(ProducerRecord<byte[], byte[]> record) {
    return size(record) + OVERHEAD_BYTES > bytes;
  }

  /** Whether the record could join an oversized one, in a batch that no split would part. */
  static boolean isTiny(ProducerRecord<byte[], byte[]> record) {
    return size(record) <= TINY_BYTES;
  }

  static long size(ProducerRecord<byte[], byte[]> record) {
    long size = (long) Message.length(record.key()) + Message.length(record.value());
    for (Header header : record.headers().toArray()) {
      size += HEADER_BYTES + Utils.utf8Length(header.key()) + Message.length(header.value());
    }
    return size;
  }
}
