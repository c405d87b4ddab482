package dev.conch.kafka;

import dev.conch.connector.Fault;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Lists a source's dead letters, or sends them back. Either takes the letters that wait when it
 * begins, and each record only once, though a crash may have set it aside twice.
 */
public final class DeadLetterTopics {
  static final Duration WAIT = Duration.ofSeconds(15);
  private static final Duration POLL = Duration.ofMillis(100);

  /**
   * What the topics held.
   *
   * @param waiting the letters that were listed or sent back
   * @param replayed the letters that had been sent back before
   * @param others the records that are no letters of this source
   * @param missing the dead-letter topics that do not exist
   */
  public record Totals(long waiting, long replayed, long others, List<String> missing) {}

  /** The content tells a record from one with the same offset in a topic that was made anew. */
  private record Origin(String topic, int partition, long offset, int content) {
    Origin(DeadLetter letter) {
      this(
          letter.topic().intern(),
          letter.partition(),
          letter.offset(),
          31 * Arrays.hashCode(letter.key()) + Arrays.hashCode(letter.value()));
    }
  }

  private record Stored(long offset, Origin origin) {}

  /** Takes some letters of a partition, which are all that wait before the offset {@code next}. */
  private interface Taker {
    void take(List<DeadLetter> letters, TopicPartition partition, long next);
  }

  private final SourceSettings source;
  private final KafkaClients clients;
  private final Set<Origin> taken = new HashSet<>();
  private long others;

  private DeadLetterTopics(SourceSettings source) {
    this.source = source;
    clients = KafkaClients.of(source, source.deadLetterTopics());
  }

  /** Gives the letters that wait, and changes nothing. Throws a {@link Fault} if it cannot. */
  public static Totals list(SourceSettings source, java.util.function.Consumer<DeadLetter> each) {
    return new DeadLetterTopics(source).take((letters, partition, next) -> letters.forEach(each));
  }

  /**
   * Sends the letters that wait back, and gives each once it is in its topic. Throws a {@link
   * Fault} if it cannot go on.
   *
   * @param transactional if false, a replay that is cut short or runs beside another can repeat
   *     some
   */
  public static Totals replay(
      SourceSettings source, boolean transactional, java.util.function.Consumer<DeadLetter> each) {
    // It is opened first, since that shuts out any other replay and settles what that has sent.
    try (ReplayProducer producer = new ReplayProducer(source, transactional)) {
      return new DeadLetterTopics(source)
          .take(
              (letters, partition, next) -> {
                producer.send(letters, partition, next);
                letters.forEach(each);
              });
    }
  }

  private Totals take(Taker taker) {
    return withConsumer(IsolationLevel.READ_COMMITTED, consumer -> take(consumer, taker));
  }

  private <T> T withConsumer(IsolationLevel isolation, Function<Consumer<byte[], byte[]>, T> work) {
    try {
      Consumer<byte[], byte[]> consumer = clients.deadLetterConsumer(source, isolation);
      try {
        return work.apply(consumer);
      } finally {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    } catch (KafkaException e) {
      throw clients.explainLast(e);
    }
  }

  private Totals take(Consumer<byte[], byte[]> consumer, Taker taker) {
    List<TopicPartition> partitions = new ArrayList<>();
    List<String> missing = new ArrayList<>();
    for (String topic : source.deadLetterTopics()) {
      int count = consumer.partitionsFor(topic, WAIT).size();
      for (int i = 0; i < count; i++) {
        partitions.add(new TopicPartition(topic, i));
      }
      if (count == 0) {
        missing.add(topic);
      }
    }
    // A record that fails again gets a letter past these ends. They lie past any open
    // transaction too, which could otherwise hide a mark but not its letters.
    Map<TopicPartition, Long> ends =
        withConsumer(IsolationLevel.READ_UNCOMMITTED, any -> any.endOffsets(partitions, WAIT));
    Map<TopicPartition, Long> firstWaiting = new HashMap<>();
    for (TopicPartition partition : partitions) {
      Queue<Stored> waiting = findWaiting(consumer, partition, ends.getOrDefault(partition, 0L));
      if (!waiting.isEmpty()) {
        firstWaiting.put(partition, waiting.element().offset());
      }
    }
    long replayed = taken.size();
    for (TopicPartition partition : partitions) {
      Long first = firstWaiting.get(partition);
      if (first != null) {
        read(
            consumer,
            partition,
            first,
            ends.getOrDefault(partition, 0L),
            (records, next) -> {
              List<DeadLetter> letters = new ArrayList<>();
              records.forEach(
                  record ->
                      DeadLetter.read(record, source)
                          .filter(letter -> taken.add(new Origin(letter)))
                          .ifPresent(letters::add));
              if (!letters.isEmpty()) {
                taker.take(letters, partition, next);
              }
            });
      }
    }
    return new Totals(taken.size() - replayed, replayed, others, missing);
  }

  /** A mark follows the letters that it covers, so all must be read before any is known to wait. */
  private Queue<Stored> findWaiting(
      Consumer<byte[], byte[]> consumer, TopicPartition partition, long end) {
    Queue<Stored> waiting = new ArrayDeque<>();
    read(
        consumer,
        partition,
        0,
        end,
        (records, next) -> {
          for (ConsumerRecord<byte[], byte[]> record : records) {
            ReplayMark mark = ReplayMark.read(record);
            if (mark == null) {
              DeadLetter.read(record, source)
                  .ifPresentOrElse(
                      letter -> waiting.add(new Stored(record.offset(), new Origin(letter))),
                      () -> others++);
            } else if (mark.group().equals(source.group())) {
              while (!waiting.isEmpty() && waiting.element().offset() < mark.next()) {
                taken.add(waiting.remove().origin());
              }
            }
          }
        });
    return waiting;
  }

  /** Gives the records between two offsets in lists, each with the offset that follows it. */
  private void read(
      Consumer<byte[], byte[]> consumer,
      TopicPartition partition,
      long from,
      long end,
      BiConsumer<List<ConsumerRecord<byte[], byte[]>>, Long> each) {
    consumer.assign(List.of(partition));
    consumer.seek(partition, from);
    long movedAt = System.nanoTime();
    for (long position = from; position < end; ) {
      List<ConsumerRecord<byte[], byte[]>> records = consumer.poll(POLL).records(partition);
      long next = Math.min(consumer.position(partition, WAIT), end);
      if (next > position) {
        each.accept(records.stream().filter(record -> record.offset() < end).toList(), next);
        position = next;
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > WAIT.toNanos()) {
        throw KafkaClients.of(source, List.of(partition.topic()))
            .fault(
                Fault.Kind.UNAVAILABLE,
                "partition %d gives nothing after offset %d: its broker is away, or a transaction is open there"
                    .formatted(partition.partition(), position));
      }
    }
  }
}
