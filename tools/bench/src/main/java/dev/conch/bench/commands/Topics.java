package dev.conch.bench.commands;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Topics in the given Kafka or in a broker of its own, which are gone at the end. */
final class Topics {
  private static final String TEST_CLASSES = "java-bridge/kafka/target/test-classes";

  /** Checks a message. */
  interface Reader {
    void read(ConsumerRecord<String, String> message) throws IOException;
  }

  final String brokers;

  private final Workspace work;
  private final Map<String, Object> config;
  private final Admin admin;
  private final KafkaConsumer<String, String> consumer;

  Topics(Workspace work) throws Exception {
    this.work = work;
    String given = work.settings.brokers();
    brokers = given != null ? given : startBroker(work);
    config = Map.of("bootstrap.servers", brokers, "auto.offset.reset", "earliest");
    admin = Admin.create(config);
    // After Ctrl-C the broker is gone, and would be waited for.
    work.closeAtEnd(() -> admin.close(Duration.ZERO));
    consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    work.closeAtEnd(consumer);
  }

  /** Conch ships no broker, so this borrows that of its tests. */
  private static String startBroker(Workspace work) throws Exception {
    Path classes = work.root.resolve(TEST_CLASSES);
    if (!Files.exists(classes.resolve("dev/conch/kafka/Broker.class"))) {
      throw new Skipped(
          "give --brokers, or build the tests' broker in a checkout with"
              + " `mvn -pl java-bridge/kafka -am test-compile`");
    }
    List<URL> urls = new ArrayList<>(List.of(classes.toUri().toURL()));
    String jars = Files.readString(classes.resolve("dev/conch/kafka/broker.classpath"));
    for (String jar : jars.strip().split(File.pathSeparator, -1)) {
      urls.add(Path.of(jar).toUri().toURL());
    }
    URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new));
    work.closeAtEnd(loader);
    Class<?> type = loader.loadClass("dev.conch.kafka.Broker");
    AutoCloseable broker = (AutoCloseable) type.getMethod("start").invoke(null);
    work.closeAtEnd(broker);
    return (String) type.getMethod("address").invoke(broker);
  }

  String create(int partitions) throws ExecutionException, InterruptedException {
    String topic = "conch-bench-" + UUID.randomUUID();
    admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    if (work.settings.brokers() != null) {
      work.closeAtEnd(() -> admin.deleteTopics(List.of(topic)).all().get());
    }
    // The controller answers before the brokers know the topic and lead its partitions.
    consumer.endOffsets(
        IntStream.range(0, partitions).mapToObj(i -> new TopicPartition(topic, i)).toList());
    return topic;
  }

  /** A new topic, with the first {@link Events} dealt out to its partitions. */
  String withEvents(int partitions, int records) throws Exception {
    String topic = create(partitions);
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (int number = 0; number < records; number++) {
        String event = Events.text("jsonl", number);
        var unused = producer.send(new ProducerRecord<>(topic, number % partitions, null, event));
      }
    }
    Workspace.check(size(topic) == records, "the input topic lacks events");
    return topic;
  }

  long size(String topic) {
    return consumer.endOffsets(partitions(topic)).values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  /** Reads all that the topic holds now. */
  void read(String topic, Reader reader) throws IOException {
    long left = size(topic);
    consumer.assign(partitions(topic));
    while (left > 0) {
      var messages = consumer.poll(Duration.ofMinutes(1));
      Workspace.check(!messages.isEmpty(), "the topic cannot be read");
      for (ConsumerRecord<String, String> message : messages) {
        reader.read(message);
      }
      left -= messages.count();
    }
    consumer.unsubscribe();
  }

  private List<TopicPartition> partitions(String topic) {
    return consumer.partitionsFor(topic).stream()
        .map(each -> new TopicPartition(topic, each.partition()))
        .toList();
  }
}
