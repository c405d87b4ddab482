package dev.conch.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * A record that was set aside. In its dead-letter topic, the headers that say where it came from
 * and why follow its own. That is a stored format.
 *
 * @param timestamp in milliseconds since 1970
 * @param headers the record's own
 */
@SuppressWarnings("ArrayRecordComponent") // They are Kafka's own arrays, and are never compared.
public record DeadLetter(
    String topic,
    int partition,
    long offset,
    long timestamp,
    String cause,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers) {
  private static final String TOPIC = "conch.topic";
  private static final String PARTITION = "conch.partition";
  private static final String OFFSET = "conch.offset";
  private static final String CAUSE = "conch.cause";
  private static final String GROUP = "conch.group";

  /** One header of a record. */
  public record Header(String name, byte @Nullable [] value) {}

  static ProducerRecord<byte[], byte[]> write(
      ConsumerRecord<byte[], byte[]> original, String cause, SourceSettings source) {
    Headers headers =
        new RecordHeaders(original.headers().toArray())
            .add(TOPIC, original.topic().getBytes(UTF_8))
            .add(PARTITION, Integer.toString(original.partition()).getBytes(UTF_8))
            .add(OFFSET, Long.toString(original.offset()).getBytes(UTF_8))
            .add(CAUSE, cause.getBytes(UTF_8))
            .add(GROUP, source.group().getBytes(UTF_8));
    return new ProducerRecord<>(
        source.deadLetter(original.topic()),
        null,
        original.timestamp() < 0 ? null : original.timestamp(),
        original.key(),
        original.value(),
        headers);
  }

  /** Nothing unless the record is a letter of this source. One that names no group is anyone's. */
  static Optional<DeadLetter> read(ConsumerRecord<byte[], byte[]> record, SourceSettings source) {
    List<Header> headers = new ArrayList<>();
    record.headers().forEach(header -> headers.add(new Header(header.key(), header.value())));
    // A record that was read from a dead-letter topic has such headers of its own.
    int first = headers.stream().map(Header::name).toList().lastIndexOf(TOPIC);
    if (first < 0) {
      return Optional.empty();
    }
    Map<String, String> added = new HashMap<>();
    for (Header header : headers.subList(first, headers.size())) {
      byte[] value = header.value();
      added.put(header.name(), value == null ? "" : new String(value, UTF_8));
    }
    String topic = added.getOrDefault(TOPIC, "");
    String partition = added.getOrDefault(PARTITION, "");
    String offset = added.getOrDefault(OFFSET, "");
    if (!source.topics().contains(topic)
        || !added.getOrDefault(GROUP, source.group()).equals(source.group())
        || !partition.matches("\\d{1,9}")
        || !offset.matches("\\d{1,18}")) {
      return Optional.empty();
    }
    return Optional.of(
        new DeadLetter(
            topic,
            Integer.parseInt(partition),
            Long.parseLong(offset),
            record.timestamp(),
            added.getOrDefault(CAUSE, ""),
            record.key(),
            record.value(),
            List.copyOf(headers.subList(0, first))));
  }

  /** The record as it was, for a topic that now has so many partitions. */
  ProducerRecord<byte[], byte[]> original(int partitions) {
    Headers own = new RecordHeaders();
    headers.forEach(header -> own.add(header.name(), header.value()));
    return new ProducerRecord<>(
        topic,
        partition < partitions ? partition : null,
        timestamp < 0 ? null : timestamp,
        key,
        value,
        own);
  }

  /** Where the record was, in the words of the error that reported it. */
  public String place() {
    return Message.place(topic, partition, offset);
  }
}
