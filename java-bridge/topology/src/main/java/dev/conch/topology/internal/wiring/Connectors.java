package dev.conch.topology.internal.wiring;

import dev.conch.connector.Sink;
import dev.conch.connector.Source;
import dev.conch.connector.StateStore;
import dev.conch.files.FileSink;
import dev.conch.files.FileSource;
import dev.conch.kafka.BytesDecoder;
import dev.conch.kafka.KafkaSink;
import dev.conch.kafka.KafkaSource;
import dev.conch.kafka.MessageDecoder;
import dev.conch.redis.RedisAddress;
import dev.conch.redis.RedisStore;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import java.util.Comparator;
import java.util.List;
import org.apache.storm.tuple.Values;

/**
 * Makes the sources, sinks and stores that a topology file names.
 *
 * @param inWorker whether they are for a cluster's worker
 */
public record Connectors(Schema schema, boolean inWorker) {
  private static final String KAFKA_CLIENT = "org/apache/kafka/clients/KafkaClient.class";
  private static final String REDIS_CLIENT = "redis/clients/jedis/Jedis.class";

  public Source source(ComponentSpec component) {
    StreamSchema stream = component.outputs().get(0).stream();
    if (component.kind() instanceof Kind.CustomSource custom) {
      return custom.source();
    } else if (component.kind() instanceof Kind.Read read) {
      return new FileSource(read.path(), read.format(), read.options(), stream, schema);
    }
    require(KAFKA_CLIENT, "conch-kafka", component);
    Kind.KafkaRead read = (Kind.KafkaRead) component.kind();
    MessageDecoder decoder =
        switch (read.decoding()) {
          case TEXT -> Values::new;
          case JSON -> new KafkaJson.Decoder(schema, read.layout().message(stream), read.options());
          case BYTES -> new BytesDecoder();
        };
    return new KafkaSource(read.settings(), stream, decoder, read.layout());
  }

  public Sink sink(ComponentSpec component) {
    if (component.kind() instanceof Kind.CustomSink custom) {
      return custom.sink();
    } else if (component.kind() instanceof Kind.Write write) {
      // Storm may restart a worker, whose sink must then keep what it has written.
      return new FileSink(write.path(), write.format(), write.escapeFormulas(), schema, inWorker);
    }
    require(KAFKA_CLIENT, "conch-kafka", component);
    Kind.KafkaWrite write = (Kind.KafkaWrite) component.kind();
    return new KafkaSink(
        write.settings(),
        write.json() ? new KafkaJson.Encoder(schema) : null,
        component.outputs().isEmpty() ? null : component.outputs().get(0).stream());
  }

  /** The inputs of a sink or a window. */
  public static List<Sink.Input> inputs(ComponentSpec component) {
    return component.inputs().stream()
        .map(input -> new Sink.Input(input.from(), input.stream()))
        .sorted(
            Comparator.comparing(Sink.Input::component)
                .thenComparing(input -> input.stream().wireName()))
        .toList();
  }

  public StateStore store(ComponentSpec component, RedisAddress address) {
    require(REDIS_CLIENT, "conch-redis", component);
    return new RedisStore(address);
  }

  /** The clients are optional. Without this, a missing one would show only in a running task. */
  private static void require(String client, String artifact, ComponentSpec component) {
    if (Connectors.class.getClassLoader().getResource(client) == null) {
      throw new IllegalStateException(
          "%s: its client is not on the class path; add the dependency dev.conch:%s"
              .formatted(component.name(), artifact));
    }
  }
}
