package dev.conch.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A real Kafka broker in a child JVM, on loopback. It makes no topic of its own accord. */
public final class Broker implements AutoCloseable {
  /** The password of the user {@code reader} at {@link #saslAddress}. */
  static final String PASSWORD = "open\"sesame\\42";

  private static Broker shared;

  private final Path directory = Files.createTempDirectory("conch-broker");
  private final int port;
  private final int saslPort;
  private final Process process;
  private final Admin admin;

  /** Starts a broker, and waits until it serves. */
  public static Broker start() throws Exception {
    return new Broker(Map.of());
  }

  /** These settings replace the usual ones. The listener at {@link #saslAddress} is named SASL. */
  public static Broker start(Map<String, String> settings, String... javaOptions) throws Exception {
    return new Broker(settings, javaOptions);
  }

  /** One broker for all the tests of this JVM, which it ends with. */
  public static synchronized Broker shared() throws Exception {
    if (shared == null) {
      shared = start();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  private Broker(Map<String, String> settings, String... javaOptions) throws Exception {
    int controllerPort;
    try (ServerSocket plain = freePort();
        ServerSocket sasl = freePort();
        ServerSocket controller = freePort()) {
      port = plain.getLocalPort();
      saslPort = sasl.getLocalPort();
      controllerPort = controller.getLocalPort();
    }
    Path log = directory.resolve("broker.log");
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            classPath(),
            BrokerMain.class.getName(),
            writeSettings(controllerPort, settings).toString());
    command.command().addAll(1, List.of(javaOptions));
    process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    patiently()
        .until(
            () -> {
              if (!process.isAlive()) {
                throw new IllegalStateException("the broker ended:\n" + Files.readString(log));
              }
              return isListening();
            });
    admin = Admin.create(Map.of("bootstrap.servers", address()));
    patiently().until(() -> !admin.describeCluster().nodes().get().isEmpty());
  }

  private static ConditionFactory patiently() {
    return Awaitility.await()
        .dontCatchUncaughtExceptions()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(20));
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private boolean isListening() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  private static String classPath() throws Exception {
    try (InputStream jars = Broker.class.getResourceAsStream("broker.classpath")) {
      return Path.of(Broker.class.getProtectionDomain().getCodeSource().getLocation().toURI())
          + File.pathSeparator
          + new String(jars.readAllBytes(), UTF_8).strip();
    }
  }

  private Path writeSettings(int controllerPort, Map<String, String> own) throws IOException {
    Properties settings = new Properties();
    String controller = "127.0.0.1:" + controllerPort;
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put(
        "listeners",
        "PLAINTEXT://%s,SASL://%s,CONTROLLER://%s".formatted(address(), saslAddress(), controller));
    settings.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,SASL:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put(
        "listener.name.sasl.plain.sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required user_reader=\"%s\";"
            .formatted(PASSWORD.replace("\\", "\\\\").replace("\"", "\\\"")));
    settings.put(
        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    settings.put("super.users", "User:ANONYMOUS");
    settings.put("allow.everyone.if.no.acl.found", "true");
    settings.put("log.dirs", directory.resolve("data").toString());
    settings.put("auto.create.topics.enable", "false");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("log.cleaner.dedupe.buffer.size", "2097152");
    // A starved or frozen JVM must not count as a dead broker.
    settings.put("broker.session.timeout.ms", "120000");
    settings.putAll(own);
    Path file = directory.resolve("server.properties");
    try (Writer out = Files.newBufferedWriter(file)) {
      settings.store(out, null);
    }
    return file;
  }

  /** {@code HOST:PORT}. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  public String saslAddress() {
    return "127.0.0.1:" + saslPort;
  }

  public Admin admin() {
    return admin;
  }

  public void createTopic(String name, int partitions) throws Exception {
    createTopic(name, partitions, Map.of());
  }

  public void createTopic(String name, int partitions, Map<String, String> config)
      throws Exception {
    NewTopic topic = new NewTopic(name, partitions, (short) 1).configs(config);
    admin.createTopics(List.of(topic)).all().get();
    awaitPartitions(name, partitions);
  }

  /** The controller answers before the broker leads the partitions. */
  void awaitPartitions(String name, int partitions) {
    try (KafkaConsumer<byte[], byte[]> consumer = consumer()) {
      patiently().until(() -> partitions(consumer, name).size() == partitions);
      consumer.endOffsets(partitions(consumer, name));
    }
  }

  /** A producer of bytes, for the caller to close. */
  public KafkaProducer<byte[], byte[]> producer(Map<String, Object> properties) {
    Map<String, Object> config = new HashMap<>(properties);
    config.put("bootstrap.servers", address());
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Deals the messages out to the topic's partitions in turn, and waits until all are there. */
  public void send(String topic, List<String> messages) throws Exception {
    try (KafkaProducer<byte[], byte[]> producer = producer(Map.of())) {
      int partitions = producer.partitionsFor(topic).size();
      List<Future<?>> sent = new ArrayList<>();
      for (String message : messages) {
        int partition = sent.size() % partitions;
        sent.add(
            producer.send(new ProducerRecord<>(topic, partition, null, message.getBytes(UTF_8))));
      }
      for (Future<?> each : sent) {
        each.get();
      }
    }
  }

  /** All that the topic holds now. */
  public List<ConsumerRecord<byte[], byte[]>> records(String topic) {
    KafkaConsumer<byte[], byte[]> consumer = consumer();
    try {
      List<TopicPartition> partitions = partitions(consumer, topic);
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
      return records;
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** The values that the topic holds now, as text. */
  public List<String> messages(String topic) {
    return records(topic).stream().map(record -> new String(record.value(), UTF_8)).toList();
  }

  /** The sum of the offsets that the group has committed. */
  public long committed(String group) throws Exception {
    return admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  private KafkaConsumer<byte[], byte[]> consumer() {
    return new KafkaConsumer<>(
        Map.of(
            "bootstrap.servers",
            address(),
            "auto.offset.reset",
            "earliest",
            "isolation.level",
            "read_committed"),
        new ByteArrayDeserializer(),
        new ByteArrayDeserializer());
  }

  private static List<TopicPartition> partitions(KafkaConsumer<?, ?> consumer, String topic) {
    return consumer.partitionsFor(topic).stream()
        .map(info -> new TopicPartition(topic, info.partition()))
        .toList();
  }

  /** Keeps the broker from answering until the result is closed. */
  public AutoCloseable freeze() throws Exception {
    signal("STOP");
    return () -> signal("CONT");
  }

  private void signal(String name) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.walk(directory)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
