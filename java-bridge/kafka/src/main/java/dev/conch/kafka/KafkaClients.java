package dev.conch.kafka;

import dev.conch.connector.Fault;
import dev.conch.streams.ValueException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the clients of a topic or several, and words their errors. Only this class sees secrets.
 */
final class KafkaClients {
  private static final int LARGEST_DEAD_LETTER = 64 << 20;
  private static final int DESCRIBE_MILLIS = 3000;

  private final String brokers;
  private final String topic;
  private final Map<String, String> properties;

  KafkaClients(String brokers, String topic, Map<String, String> properties) {
    this.brokers = brokers;
    this.topic = topic;
    this.properties = properties;
  }

  /** Its errors name these topics. */
  static KafkaClients of(SourceSettings source, Collection<String> topics) {
    return new KafkaClients(source.brokers(), String.join("', '", topics), source.properties());
  }

  Consumer<byte[], byte[]> consumer(SourceSettings source, Buffers buffers) {
    Map<String, Object> config = resolve();
    // The assignment sees to any other `start`.
    config.put("auto.offset.reset", "earliest");
    return consumer(config, source, buffers);
  }

  /** A consumer that fetches single records again. */
  Consumer<byte[], byte[]> lookupConsumer(SourceSettings source, Buffers buffers) {
    Map<String, Object> config = resolve();
    config.put("auto.offset.reset", "none");
    // A fetch that waits at the end of the log would hold up the next lookup.
    config.put("fetch.max.wait.ms", 10);
    return consumer(config, source.outsideGroup(), buffers);
  }

  /** A consumer that reads dead letters as they were written. */
  Consumer<byte[], byte[]> deadLetterConsumer(SourceSettings source, IsolationLevel isolation) {
    Map<String, Object> config = resolve();
    config.remove("interceptor.classes");
    config.put("auto.offset.reset", "earliest");
    config.put("isolation.level", isolation.toString());
    config.put("allow.auto.create.topics", false);
    config.put("fetch.max.wait.ms", 10);
    return consumer(
        config, source.outsideGroup(), new Buffers(Runtime.getRuntime().maxMemory() / 8, 1));
  }

  private Consumer<byte[], byte[]> consumer(
      Map<String, Object> config, SourceSettings source, Buffers buffers) {
    config.put("enable.auto.commit", false);
    config.putIfAbsent("isolation.level", "read_committed");
    config.putIfAbsent("allow.auto.create.topics", false);
    config.putIfAbsent("max.poll.records", buffers.pollRecords());
    config.putIfAbsent("fetch.max.bytes", buffers.fetch());
    config.putIfAbsent("metadata.max.age.ms", 30_000);
    if (source.joinGroup()) {
      config.put("group.id", source.group());
    }
    // The newer protocol leaves these to the broker, and refuses them.
    if (!"consumer".equalsIgnoreCase(properties.get("group.protocol"))) {
      // A task keeps its partitions when another comes or goes, so less is read twice.
      config.putIfAbsent(
          "partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
      // A killed worker's partitions stand still for this long.
      config.putIfAbsent("session.timeout.ms", 10_000);
      config.putIfAbsent("heartbeat.interval.ms", 1000);
    }
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  Producer<byte[], byte[]> sinkProducer(Batching batching, Buffers buffers) {
    Map<String, Object> config = resolve();
    int largest =
        Math.max(number(config, "max.request.size", 1 << 20), number(config, "batch.size", 0));
    config.putIfAbsent("buffer.memory", Math.max(largest, buffers.unconfirmed()));
    return producer(config, batching);
  }

  /** Whatever the source's topic could hold must fit, however well it was compressed there. */
  Producer<byte[], byte[]> deadLetterProducer(Batching batching) {
    return deadLetterProducer(resolve(), batching);
  }

  /** Someone is waiting for it, so it gives up in time. */
  Producer<byte[], byte[]> replayProducer(Batching batching, @Nullable String transactionalId) {
    Map<String, Object> config = resolve();
    int wait = (int) DeadLetterTopics.WAIT.toMillis();
    config.put("max.block.ms", wait);
    config.put("request.timeout.ms", wait);
    config.put("delivery.timeout.ms", 2 * wait);
    if (transactionalId != null) {
      config.put("transactional.id", transactionalId);
    }
    return deadLetterProducer(config, batching);
  }

  private static Producer<byte[], byte[]> deadLetterProducer(
      Map<String, Object> config, Batching batching) {
    // A source's interceptors are those of a consumer.
    config.remove("interceptor.classes");
    config.putIfAbsent("max.request.size", LARGEST_DEAD_LETTER);
    config.putIfAbsent("buffer.memory", LARGEST_DEAD_LETTER);
    config.putIfAbsent("compression.type", "gzip");
    return producer(config, batching);
  }

  /** Kafka's own defaults are acks=all and idempotence. */
  private static Producer<byte[], byte[]> producer(Map<String, Object> config, Batching batching) {
    batching.configure(config);
    config.putIfAbsent("max.block.ms", 1000);
    // Only the client's own retries keep the order, and write nothing twice.
    config.putIfAbsent("delivery.timeout.ms", Integer.MAX_VALUE);
    Producer<byte[], byte[]> producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    ClientThreads.exposeErrors();
    return producer;
  }

  /** Reads a property as Kafka does, so that a bad value gets Kafka's own error. */
  static int number(Map<String, Object> config, String name, int usual) {
    return (Integer)
        ConfigDef.parseType(name, config.getOrDefault(name, usual), ConfigDef.Type.INT);
  }

  String topic() {
    return topic;
  }

  /** The topic's {@code max.message.bytes}. A client that may write need not be allowed to ask. */
  OptionalInt messageLimit() throws InterruptedException {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Admin admin = Admin.create(resolve());
    try {
      ConfigEntry limit =
          admin
              .describeConfigs(
                  List.of(resource), new DescribeConfigsOptions().timeoutMs(DESCRIBE_MILLIS))
              .all()
              .get()
              .getOrDefault(resource, new Config(List.of()))
              .get("max.message.bytes");
      return limit == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(limit.value()));
    } catch (ExecutionException refused) {
      return OptionalInt.empty();
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private Map<String, Object> resolve() {
    Map<String, Object> config = new HashMap<>();
    properties.forEach(
        (name, value) -> {
          ClientProperties.refusal(name, value)
              .ifPresent(
                  reason -> {
                    throw new Fault(Fault.Kind.MISCONFIGURED, reason);
                  });
          config.put(name, substitute(name, value));
        });
    config.put("bootstrap.servers", brokers);
    return config;
  }

  private static String substitute(String name, String value) {
    return ClientProperties.VARIABLE
        .matcher(value)
        .replaceAll(
            variable -> {
              String secret = System.getenv(variable.group(1));
              if (secret == null) {
                throw new Fault(
                    Fault.Kind.MISCONFIGURED,
                    "the Kafka property '%s' needs the environment variable %s, which is not set"
                        .formatted(name, variable.group(1)));
              }
              if (name.equals(ClientProperties.JAAS) && isQuoted(value, variable.start())) {
                secret = secret.replaceAll("[\\\\\"']", "\\\\$0");
              }
              return Matcher.quoteReplacement(secret);
            });
  }

  private static boolean isQuoted(String login, int place) {
    String outside = login.substring(0, place).replaceAll("\"[^\"]*\"|'[^']*'", "");
    return outside.contains("\"") || outside.contains("'");
  }

  Fault unknownTopic() {
    return fault(Fault.Kind.UNAVAILABLE, "there is no such topic; waiting for it");
  }

  Fault noAnswer() {
    return fault(Fault.Kind.UNAVAILABLE, "no answer from the brokers; still trying");
  }

  Fault explain(Throwable error) {
    if (error instanceof Fault fault) {
      return fault;
    }
    List<String> reasons = new ArrayList<>();
    Fault.Kind kind = Fault.Kind.UNAVAILABLE;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof Error fatal) {
        // Kafka wraps these too, and they are no fault of the brokers.
        throw fatal;
      } else if (cause instanceof UnknownTopicOrPartitionException) {
        return unknownTopic();
      } else if (isFromLoginParser(cause)) {
        // The parser quotes pieces of its input, which no search for whole secrets would find.
        return fault(
            Fault.Kind.MISCONFIGURED,
            ClientProperties.JAAS + " must have the form: MODULE required name=\"value\" ...;");
      } else if (needsPerson(cause)) {
        kind = Fault.Kind.MISCONFIGURED;
      }
      reasons.add(cause.getMessage() == null ? cause.toString() : cause.getMessage());
    }
    return error instanceof TimeoutException
        ? noAnswer()
        : fault(kind, redact(String.join(": ", reasons)));
  }

  /** For an error after which nothing is tried again. */
  Fault explainLast(Throwable error) {
    Fault fault = explain(error);
    return new Fault(
        fault.kind(), fault.problem().replaceFirst("; (still trying|waiting for it)$", ""));
  }

  private static boolean isFromLoginParser(Throwable error) {
    return Stream.of(error.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
  }

  private static boolean needsPerson(Throwable error) {
    return error instanceof ConfigException
        || error instanceof AuthenticationException
        || error instanceof AuthorizationException
        || error instanceof InvalidTopicException
        // What a client's constructor throws, as for a missing key store.
        || String.valueOf(error.getMessage()).startsWith("Failed to construct kafka");
  }

  private String redact(String text) {
    String clean = text;
    for (String value : properties.values()) {
      for (Matcher variable = ClientProperties.VARIABLE.matcher(value); variable.find(); ) {
        String secret = System.getenv(variable.group(1));
        if (secret != null && !secret.isEmpty()) {
          clean = clean.replace(secret, "[hidden]");
        }
      }
    }
    return clean;
  }

  /** Why a record could not be decoded or encoded. An unforeseen exception may quote it. */
  static String reason(Exception error, boolean showValues) {
    if (error instanceof ValueException refusal) {
      return refusal.message(showValues);
    }
    return showValues ? error.toString() : error.getClass().getName();
  }

  Fault fault(Fault.Kind kind, String problem) {
    return new Fault(kind, "Kafka topic '%s' at %s: %s".formatted(topic, brokers, problem));
  }
}
