package dev.conch.kafka;

import dev.conch.connector.Fault;
import dev.conch.streams.ValueException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Decodes records into the backlog. */
final class Intake {
  private final TupleMaker tuples;
  private final Backlog backlog;
  private final DeadLetters deadLetters;
  private final boolean showValues;

  Intake(TupleMaker tuples, Backlog backlog, DeadLetters deadLetters, boolean showValues) {
    this.showValues = showValues;
    this.tuples = tuples;
    this.backlog = backlog;
    this.deadLetters = deadLetters;
  }

  /** Sets aside at once the records that do not decode. */
  void take(List<ConsumerRecord<byte[], byte[]>> records, Offsets offsets) {
    List<Message> batch = new ArrayList<>(records.size());
    for (ConsumerRecord<byte[], byte[]> record : records) {
      if (tuples.skips(record)) {
        offsets.skipTo(record.offset() + 1);
        continue;
      }
      Message message = new Message(record, offsets);
      backlog.hold(message);
      decode(message);
      if (message.refusal == null) {
        batch.add(message);
      } else {
        deadLetters.add(message, Fault.Kind.BAD_RECORD, message.refusal);
      }
    }
    backlog.offer(batch);
  }

  /** Passes on tombstones and bad records too, so that a position moves over each in its turn. */
  void takeInOrder(List<ConsumerRecord<byte[], byte[]>> records) {
    List<Message> batch = new ArrayList<>(records.size());
    for (ConsumerRecord<byte[], byte[]> record : records) {
      Message message = new Message(record, null);
      backlog.hold(message);
      message.skipped = tuples.skips(record);
      if (!message.skipped) {
        decode(message);
      }
      batch.add(message);
    }
    backlog.offer(batch);
  }

  /** Moves a position over an offset that has no record to read. */
  void passOver(TopicPartition partition, long offset) {
    Message gap =
        new Message(
            new ConsumerRecord<>(partition.topic(), partition.partition(), offset, null, null),
            null);
    gap.skipped = true;
    backlog.hold(gap);
    backlog.offer(List.of(gap));
  }

  private void decode(Message message) {
    try {
      message.values = tuples.make(message.record);
    } catch (ValueException | RuntimeException e) {
      message.refusal = KafkaClients.reason(e, showValues);
    }
  }
}
