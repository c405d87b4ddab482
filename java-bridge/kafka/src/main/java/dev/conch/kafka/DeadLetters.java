package dev.conch.kafka;

import dev.conch.connector.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sets records aside. One is settled only when the dead-letter topic has it. */
final class DeadLetters {
  private static final int LONGEST_CAUSE = 1000;
  private static final long REFUSED_RETRY_SECONDS = 30;

  private final SourceSettings settings;
  private final Consumer<Message> settled;
  private final AtomicInteger unconfirmed = new AtomicInteger();
  private final Consumer<Fault> reporter;

  /** By dead-letter topic. A source outside its group has none. */
  private final Map<String, TopicProducer> writers = new HashMap<>();

  DeadLetters(SourceSettings settings, Consumer<Message> settled, Consumer<Fault> reporter) {
    this.settings = settings;
    this.settled = settled;
    this.reporter = reporter;
    if (settings.joinGroup()) {
      for (String topic : settings.deadLetterTopics()) {
        KafkaClients clients = KafkaClients.of(settings, List.of(topic));
        writers.put(
            topic,
            new TopicProducer(
                clients, clients::deadLetterProducer, new Trouble(this::stuck), () -> {}));
      }
    }
  }

  void start() {
    writers.values().forEach(TopicProducer::start);
  }

  void stop() throws InterruptedException {
    writers.values().forEach(TopicProducer::beginStop);
    for (TopicProducer writer : writers.values()) {
      writer.stop();
    }
  }

  /** Any thread may call. */
  void add(Message message, Fault.Kind kind, String reason) {
    String cause = reason.length() > LONGEST_CAUSE ? reason.substring(0, LONGEST_CAUSE) : reason;
    String topic = settings.deadLetter(message.record.topic());
    TopicProducer writer = writers.get(topic);
    String fate = writer == null ? "left out" : "set aside for '" + topic + "'";
    reporter.accept(new Fault(kind, "%s: %s; it is %s".formatted(message.place(), cause, fate)));
    if (writer == null) {
      settled.accept(message);
    } else {
      unconfirmed.incrementAndGet();
      writer.write(List.of(new Letter(writer, message, cause)));
    }
  }

  boolean areUnconfirmed() {
    return unconfirmed.get() > 0;
  }

  private void stuck(Fault fault) {
    reporter.accept(
        new Fault(
            fault.kind(),
            "a dead letter holds back its partition's commits: " + fault.getMessage()));
  }

  private final class Letter implements TopicProducer.Parcel {
    private final TopicProducer route;
    private final Message message;
    private final String cause;

    Letter(TopicProducer route, Message message, String cause) {
      this.route = route;
      this.message = message;
      this.cause = cause;
    }

    @Override
    public ProducerRecord<byte[], byte[]> record() {
      return DeadLetter.write(message.record, cause, settings);
    }

    @Override
    public void confirmed() {
      settle();
    }

    private void settle() {
      settled.accept(message);
      unconfirmed.decrementAndGet();
    }

    /** The topic's limits may yet be raised. Other letters pass this one meanwhile. */
    @Override
    public void refused(String reason) {
      KafkaClients clients = KafkaClients.of(settings, List.of(record().topic()));
      stuck(clients.fault(Fault.Kind.MISCONFIGURED, message.place() + " was refused: " + reason));
      if (message.isRevoked()) {
        settle();
      } else {
        CompletableFuture.delayedExecutor(REFUSED_RETRY_SECONDS, TimeUnit.SECONDS)
            .execute(() -> route.write(List.of(this)));
      }
    }
  }
}
