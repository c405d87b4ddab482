package dev.conch.kafka;

import dev.conch.connector.Fault;
import dev.conch.connector.Rejects;
import dev.conch.connector.TaskContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Fetches a record that was given up once more, to make its dead letter. */
final class KafkaRejects implements Rejects {
  private static final Duration WAIT = Duration.ofSeconds(2);
  private static final long RETRY_MILLIS = 1000;

  private final SourceSettings settings;
  private final TaskContext context;
  private final KafkaClients clients;
  private final Trouble trouble;
  private final Semaphore confirmed = new Semaphore(0);
  private final DeadLetters deadLetters;
  private @Nullable Consumer<byte[], byte[]> consumer;

  /** Records that fail are often neighbours, so the last fetch may well have the next one. */
  private List<ConsumerRecord<byte[], byte[]>> fetched = List.of();

  KafkaRejects(SourceSettings settings, TaskContext context) {
    this.settings = settings;
    this.context = context;
    clients = KafkaClients.of(settings, settings.topics());
    trouble = new Trouble(context.faults());
    deadLetters = new DeadLetters(settings, message -> confirmed.release(), context.faults());
    deadLetters.start();
  }

  @Override
  public void setAside(long split, long offset, String cause) throws InterruptedException {
    TopicPartition partition =
        settings.topics().stream()
            .map(topic -> new TopicPartition(topic, (int) split))
            .filter(each -> Message.split(each) == split)
            .findAny()
            .orElse(null);
    if (partition == null) {
      report("a topic that the source no longer reads, offset " + offset, cause, "it is left out");
      return;
    }
    String place = Message.place(partition.topic(), partition.partition(), offset);
    if (!settings.joinGroup()) {
      report(place, cause, "it is left out");
    } else {
      ConsumerRecord<byte[], byte[]> record = fetchPatiently(partition, offset);
      if (record == null) {
        report(place, cause, "it has expired from the topic, so it gets no dead letter");
      } else {
        deadLetters.add(new Message(record, null), Fault.Kind.GIVEN_UP, cause);
        confirmed.acquire();
      }
    }
  }

  private void report(String place, String cause, String fate) {
    context.faults().accept(new Fault(Fault.Kind.GIVEN_UP, place + ": " + cause + "; " + fate));
  }

  private @Nullable ConsumerRecord<byte[], byte[]> fetchPatiently(
      TopicPartition partition, long offset) throws InterruptedException {
    while (true) {
      long began = System.nanoTime();
      try {
        ConsumerRecord<byte[], byte[]> record = find(partition, offset);
        record = record == null ? fetch(partition, offset) : record;
        trouble.clear();
        return record;
      } catch (InterruptException stopped) {
        // Kafka has set the flag again, which would keep the clients from closing.
        Thread.interrupted();
        throw new InterruptedException();
      } catch (RuntimeException e) {
        trouble.note(clients.explain(e), began);
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  private @Nullable ConsumerRecord<byte[], byte[]> find(TopicPartition partition, long offset) {
    return fetched.stream()
        .filter(each -> each.partition() == partition.partition() && each.offset() == offset)
        .filter(each -> each.topic().equals(partition.topic()))
        .findAny()
        .orElse(null);
  }

  /** Null if the log no longer has the record. */
  private @Nullable ConsumerRecord<byte[], byte[]> fetch(TopicPartition partition, long offset) {
    if (consumer == null) {
      consumer = clients.lookupConsumer(settings, Buffers.of(context));
    }
    consumer.assign(List.of(partition));
    consumer.seek(partition, offset);
    try {
      fetched = consumer.poll(WAIT).records(partition);
    } catch (OffsetOutOfRangeException expired) {
      return null;
    }
    if (consumer.position(partition, WAIT) > offset) {
      return find(partition, offset);
    }
    // A topic that was made anew may end just here, or lack the partition.
    int partitions = consumer.partitionsFor(partition.topic(), WAIT).size();
    if (partitions == 0) {
      throw KafkaClients.of(settings, List.of(partition.topic())).unknownTopic();
    } else if (partition.partition() >= partitions
        || consumer.endOffsets(List.of(partition), WAIT).getOrDefault(partition, 0L) <= offset) {
      return null;
    }
    throw clients.noAnswer();
  }

  @Override
  public void close() {
    try {
      if (consumer != null) {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
      deadLetters.stop();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
