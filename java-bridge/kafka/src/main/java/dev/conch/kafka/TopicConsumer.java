package dev.conch.kafka;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The thread that owns a source's consumer. It polls even while nobody asks for records, with the
 * partitions paused, so the task stays in its group and goes on committing.
 */
final class TopicConsumer {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Nothing ends a poll early when a partition is no longer held back, so it must be short. */
  private static final Duration HOLDING_POLL = Duration.ofMillis(5);

  private static final Duration CHECK_WAIT = Duration.ofSeconds(2);
  private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long MISSING_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long RETRY_MILLIS = 1000;
  private static final long STOP_WAIT_MILLIS = 4000;

  private final SourceSettings settings;
  private final Buffers buffers;
  private final Backlog backlog;
  private final PartitionStates states;
  private final Function<Consumer<byte[], byte[]>, Assignment> assignments;
  private final KafkaClients clients;
  private final Trouble reading;
  private final Trouble missing;
  private final Thread thread;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private volatile boolean active = true;
  private volatile Set<Long> heldBack = Set.of();
  private long checkAt = System.nanoTime();
  private boolean heardSinceCheck;

  TopicConsumer(
      SourceSettings settings,
      KafkaClients clients,
      Buffers buffers,
      Backlog backlog,
      PartitionStates states,
      Function<Consumer<byte[], byte[]>, Assignment> assignments,
      java.util.function.Consumer<Fault> reporter) {
    this.settings = settings;
    this.buffers = buffers;
    this.backlog = backlog;
    this.states = states;
    this.assignments = assignments;
    this.clients = clients;
    reading = new Trouble(reporter);
    missing = new Trouble(reporter);
    thread =
        ClientThreads.create("conch-kafka-read " + String.join(",", settings.topics()), this::run);
  }

  void start() {
    thread.start();
  }

  /** An inactive reader fetches nothing, and commits without delay. */
  void setActive(boolean active) {
    this.active = active;
  }

  /** Pauses these splits. The consumer keeps what it has fetched of them. */
  void holdBack(Set<Long> splits) {
    heldBack = Set.copyOf(splits);
  }

  TaskStatus.@Nullable Outage outage() {
    TaskStatus.Outage outage = reading.outage();
    return outage == null ? missing.outage() : outage;
  }

  void stop() throws InterruptedException {
    stopped.countDown();
    thread.join(STOP_WAIT_MILLIS);
  }

  private void run() {
    persist(
        () -> {
          Consumer<byte[], byte[]> consumer = clients.consumer(settings, buffers);
          try {
            ClientThreads.exposeErrors();
            Assignment assignment = assignments.apply(consumer);
            persist(() -> step(consumer, assignment));
            assignment.leave();
          } finally {
            consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
          }
        });
  }

  private interface Step {
    void take() throws InterruptedException;
  }

  /**
   * Repeats a step until the reader is stopped. It is taken at least once, to note a first start.
   */
  private void persist(Step step) {
    try {
      do {
        long began = System.nanoTime();
        try {
          step.take();
        } catch (RuntimeException e) {
          reading.note(clients.explain(e), began);
          rest(RETRY_MILLIS);
        }
      } while (stopped.getCount() > 0);
    } catch (InterruptedException e) {
      stopped.countDown();
    }
  }

  private void rest(long millis) throws InterruptedException {
    boolean unused = stopped.await(millis, TimeUnit.MILLISECONDS);
  }

  private void step(Consumer<byte[], byte[]> consumer, Assignment assignment)
      throws InterruptedException {
    assignment.beforePoll();
    boolean wanted = backlog.awaitRoom(POLL.toMillis()) && active;
    Set<Long> held = heldBack;
    // Polling comes first, since a check that keeps failing must not keep it from happening.
    if (consumer.subscription().isEmpty() && consumer.assignment().isEmpty()) {
      rest(POLL.toMillis());
    } else {
      poll(consumer, assignment, wanted, held);
    }
    if (assignment.isKnown()) {
      states.update(consumer, wanted, held);
    } else {
      states.forget();
    }
    assignment.commit(active);
    if (System.nanoTime() - checkAt >= 0) {
      boolean found = check(consumer, assignment);
      checkAt = System.nanoTime() + (found ? CHECK_NANOS : MISSING_CHECK_NANOS);
    }
  }

  private void poll(
      Consumer<byte[], byte[]> consumer, Assignment assignment, boolean wanted, Set<Long> held) {
    Set<TopicPartition> paused = consumer.paused();
    for (TopicPartition partition : consumer.assignment()) {
      boolean pause = !wanted || held.contains(Message.split(partition));
      if (pause && !paused.contains(partition)) {
        consumer.pause(List.of(partition));
      } else if (!pause && paused.contains(partition)) {
        consumer.resume(List.of(partition));
      }
    }
    Duration wait = held.isEmpty() ? POLL : HOLDING_POLL;
    ConsumerRecords<byte[], byte[]> records =
        consumer.poll(wanted || !active ? wait : Duration.ZERO);
    states.arriving(records.partitions());
    assignment.take(records);
    if (!records.isEmpty()) {
      heardSinceCheck = true;
      reading.clear();
    }
  }

  /**
   * Says whether all topics are there. It tells a quiet one from one that is away, which a poll
   * does not.
   */
  private boolean check(Consumer<byte[], byte[]> consumer, Assignment assignment) {
    long began = System.nanoTime();
    boolean heard = heardSinceCheck;
    heardSinceCheck = false;
    Set<TopicPartition> all = new HashSet<>();
    List<String> absent = new ArrayList<>();
    for (String topic : settings.topics()) {
      List<PartitionInfo> partitions = consumer.partitionsFor(topic, CHECK_WAIT);
      partitions.forEach(info -> all.add(new TopicPartition(topic, info.partition())));
      if (partitions.isEmpty()) {
        absent.add(topic);
      }
    }
    assignment.noteStart(all, absent);
    if (absent.isEmpty()) {
      missing.clear();
      if (!heard && !consumer.assignment().isEmpty()) {
        consumer.endOffsets(consumer.assignment(), CHECK_WAIT);
      }
      assignment.found(all);
    } else {
      missing.note(KafkaClients.of(settings, absent).unknownTopic(), began);
    }
    reading.clear();
    return absent.isEmpty();
  }
}
