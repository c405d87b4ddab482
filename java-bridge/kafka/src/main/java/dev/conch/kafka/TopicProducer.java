package dev.conch.kafka;

import dev.conch.connector.Fault;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * The thread that owns a producer. It keeps each record until the broker confirms or refuses it,
 * however long the broker is away. Its callers bound how much they give it.
 */
final class TopicProducer {
  private static final long IDLE_MILLIS = 100;
  private static final int SENDS_PER_ROUND = 1024;
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(1);
  private static final long STOP_WAIT_MILLIS = 2500;

  /** A record to write. Its fate is told on the writer's thread. */
  interface Parcel {
    ProducerRecord<byte[], byte[]> record();

    void confirmed();

    /** Kafka will not take this one record. */
    void refused(String reason);
  }

  private final KafkaClients clients;
  private final Function<Batching, Producer<byte[], byte[]>> producers;
  private final Trouble trouble;
  private final Runnable afterRound;
  private final Thread thread;
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final Queue<Attempt> fresh = new ArrayDeque<>();
  private final Queue<Attempt> again =
      new PriorityQueue<>(Comparator.comparingLong(attempt -> attempt.number));
  private final Batching batching = new Batching();
  private final BatchSplits splits = new BatchSplits();
  private volatile boolean stopping;
  private @Nullable Producer<byte[], byte[]> producer;
  private boolean checkEarly;
  private boolean checked;
  private long oversized;
  private long parcels;
  private long unanswered;
  private long answers;
  private long pausedUntil = System.nanoTime();
  private long quietSince = System.nanoTime();
  private boolean failedAtOnce;
  private boolean withdrawing;

  /** {@code afterRound} runs on the writer's thread, after each run of fates. */
  TopicProducer(
      KafkaClients clients,
      Function<Batching, Producer<byte[], byte[]>> producers,
      Trouble trouble,
      Runnable afterRound) {
    this.clients = clients;
    this.producers = producers;
    this.trouble = trouble;
    this.afterRound = afterRound;
    thread = ClientThreads.create("conch-kafka-write", this::run);
  }

  void start() {
    thread.start();
  }

  /** Looks for the topic now, rather than at the first record. */
  void check() {
    events.add(() -> checkEarly = true);
  }

  /** The caller must leave the list alone afterwards. */
  void write(List<? extends Parcel> some) {
    events.add(() -> some.forEach(parcel -> fresh.add(new Attempt(parcel, parcels++))));
  }

  void beginStop() {
    stopping = true;
    events.add(() -> {});
  }

  /** Gives what is waiting a moment to be confirmed. */
  void stop() throws InterruptedException {
    beginStop();
    thread.join(STOP_WAIT_MILLIS);
  }

  private void run() {
    try {
      for (boolean last = false; !last; ) {
        last = stopping;
        boolean busy = last || (!isPaused() && maySend());
        handleEvents(busy ? 0 : IDLE_MILLIS);
        if (!isPaused()) {
          send();
        }
      }
      closeProducer(CLOSE_WAIT);
      handleEvents(0);
    } catch (InterruptedException e) {
      closeProducer(Duration.ZERO);
    }
  }

  private boolean isPaused() {
    return System.nanoTime() - pausedUntil < 0;
  }

  private void handleEvents(long waitMillis) throws InterruptedException {
    long answersBefore = answers;
    Runnable first = events.poll(waitMillis, TimeUnit.MILLISECONDS);
    if (first != null) {
      List<Runnable> round = new ArrayList<>();
      round.add(first);
      events.drainTo(round);
      round.add(afterRound);
      for (Runnable event : round) {
        try {
          event.run();
        } catch (RuntimeException e) {
          trouble.note(clients.fault(Fault.Kind.MISCONFIGURED, e.toString()), quietSince);
        }
      }
    }
    long now = System.nanoTime();
    if (unanswered == 0 || answers > answersBefore) {
      quietSince = now;
    } else if (now - quietSince > RETRY_NANOS) {
      // The client retries in silence.
      trouble.note(clients.noAnswer(), quietSince);
    }
  }

  private boolean maySend() {
    Attempt next = again.isEmpty() ? fresh.peek() : again.peek();
    return next != null
        && !splits.areUnsettled()
        && !(oversized > 0 && Batching.isTiny(next.record));
  }

  private void send() throws InterruptedException {
    long began = System.nanoTime();
    try {
      if (!checked && (checkEarly || maySend())) {
        producer().partitionsFor(clients.topic());
        if (batching.fitTo(clients.messageLimit())) {
          closeProducer(Duration.ZERO);
        }
        checked = true;
        trouble.clear();
      }
      failedAtOnce = false;
      for (int i = 0; i < SENDS_PER_ROUND && !failedAtOnce && maySend(); i++) {
        (again.isEmpty() ? fresh : again).remove().send();
      }
      if (splits.areEndless(unanswered, answers)) {
        batching.halve();
        withdrawing = true;
        closeProducer(Duration.ZERO);
        handleEvents(0);
        withdrawing = false;
      }
    } catch (RuntimeException e) {
      pause(e, began);
      if (!(e instanceof ApiException)) {
        // A producer that throws is past repair. Closing it hands back what it held.
        closeProducer(Duration.ZERO);
      }
    }
  }

  private void pause(Throwable error, long since) {
    pausedUntil = System.nanoTime() + RETRY_NANOS;
    if (!stopping) {
      trouble.note(clients.explain(error), since);
    }
  }

  private Producer<byte[], byte[]> producer() {
    if (producer == null) {
      producer = producers.apply(batching);
      splits.watch(producer);
    }
    return producer;
  }

  private void closeProducer(Duration wait) {
    Producer<byte[], byte[]> old = producer;
    producer = null;
    if (old != null) {
      old.close(wait);
    }
  }

  private static boolean isRecordsOwnFault(Throwable error) {
    return error instanceof RecordTooLargeException
        || error instanceof RecordBatchTooLargeException
        || error instanceof InvalidRecordException
        || error instanceof InvalidTimestampException;
  }

  /** One sending of a parcel. Once answered, it is the event that tells the writer so. */
  private final class Attempt implements Callback, Runnable {
    private final Parcel parcel;
    private final ProducerRecord<byte[], byte[]> record;
    private final long number;
    private volatile @Nullable Throwable error;
    private boolean handled;
    private boolean isOversized;

    Attempt(Parcel parcel, long number) {
      this.parcel = parcel;
      this.record = parcel.record();
      this.number = number;
    }

    void send() {
      unanswered++;
      isOversized = batching.isOversized(record);
      oversized += isOversized ? 1 : 0;
      try {
        var unused = producer().send(record, this);
      } catch (RuntimeException e) {
        error = e;
        events.add(this);
        throw e;
      }
    }

    @Override
    public void onCompletion(RecordMetadata metadata, @Nullable Exception exception) {
      if (exception != null) {
        error = exception;
        if (Thread.currentThread().equals(thread)) {
          failedAtOnce = true;
        }
      }
      events.add(this);
    }

    /** The producer's own refusals name their limit. The broker's does not. */
    private String refusal(Throwable failure) {
      String reason = String.valueOf(failure.getMessage());
      if (!(failure instanceof RecordTooLargeException)) {
        return reason;
      }
      return "the message is too large: "
          + (reason.equals(Errors.MESSAGE_TOO_LARGE.message())
              ? "its %d bytes and Kafka's framing are over the topic's max.message.bytes"
                  .formatted(Batching.size(record))
              : reason);
    }

    @Override
    public void run() {
      // A send that throws may call back as well.
      if (handled) {
        return;
      }
      handled = true;
      unanswered--;
      oversized -= isOversized ? 1 : 0;
      answers++;
      Throwable failure = error;
      if (failure == null) {
        trouble.clear();
        parcel.confirmed();
      } else if (isRecordsOwnFault(failure)) {
        parcel.refused(refusal(failure));
      } else {
        again.add(new Attempt(parcel, number));
        if (!withdrawing) {
          pause(failure, quietSince);
        }
      }
    }
  }
}
