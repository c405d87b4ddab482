package dev.conch.cluster.harness;

import dev.conch.kafka.Broker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Follows a topic from its beginning, so that a wait need not read all of it again and again. */
public final class TopicReader implements AutoCloseable {
  private final KafkaConsumer<String, String> consumer;

  public TopicReader(Broker broker, String topic) {
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                broker.address(),
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                50),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.assign(
        consumer.partitionsFor(topic).stream()
            .map(each -> new TopicPartition(topic, each.partition()))
            .toList());
  }

  /** All that the topic has gained since the last call. */
  public List<String> news() {
    List<String> values = new ArrayList<>();
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    while (ends.keySet().stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
      consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
    }
    return values;
  }

  @Override
  public void close() {
    consumer.close();
  }
}
