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
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The Kafka source and sink, on topics of one partition that are deleted at the end. */
final class KafkaStages {
  private static final String TEST_CLASSES = "java-bridge/kafka/target/test-classes";

  private final Workspace work;
  private final String brokers;
  private final Map<String, Object> config;
  private final Admin admin;

  private KafkaStages(Workspace work, String brokers) {
    this.work = work;
    this.brokers = brokers;
    config = Map.of("bootstrap.servers", brokers, "auto.offset.reset", "earliest");
    admin = Admin.create(config);
    work.closeAtEnd(admin);
  }

  static List<Row> rows(Workspace work) throws Exception {
    String given = work.settings.brokers();
    KafkaStages kafka = new KafkaStages(work, given != null ? given : startBroker(work));
    int records = work.settings.records();
    return List.of(
        Row.growth("Kafka source, json", records, "records", kafka::source),
        Row.growth("Kafka sink, json", records, "records", kafka::sink));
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

  private Row.Timing source(int records) throws ExecutionException, InterruptedException {
    String topic = newTopic();
    try (var producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (int number = 0; number < records - 1; number++) {
        var unused = producer.send(new ProducerRecord<>(topic, Events.text("jsonl", number)));
      }
      producer.send(new ProducerRecord<>(topic, Events.text("jsonl", records - 1))).get();
    }
    return () -> time("source", records, topic);
  }

  private Row.Timing sink(int records) {
    return () -> {
      String topic = newTopic();
      double seconds = time("sink", records, topic);
      check(topic, records);
      return seconds;
    };
  }

  private double time(String stage, int records, String topic)
      throws IOException, InterruptedException {
    return work.timeToSignal(
        Events.run(work, stage, records, "brokers=" + brokers, "topic=" + topic));
  }

  private String newTopic() throws ExecutionException, InterruptedException {
    String topic = "conch-bench-" + UUID.randomUUID();
    admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    if (work.settings.brokers() != null) {
      work.closeAtEnd(() -> admin.deleteTopics(List.of(topic)).all().get());
    }
    return topic;
  }

  private void check(String topic, int records) throws IOException {
    TopicPartition partition = new TopicPartition(topic, 0);
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(partition));
      Map<TopicPartition, Long> ends = consumer.endOffsets(List.of(partition));
      Workspace.check(ends.containsValue((long) records), "the topic ends at " + ends.values());
      for (int number = 0; number < records; ) {
        var messages = consumer.poll(Duration.ofMinutes(1));
        Workspace.check(!messages.isEmpty(), "the topic cannot be read");
        for (ConsumerRecord<String, String> message : messages) {
          Workspace.check(
              message.key().equals("e" + number)
                  && message.value().equals(Events.text("jsonl", number++)),
              "a message is wrong");
        }
      }
    }
  }
}
