package dev.conch.cluster;

import static dev.conch.cluster.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.conch.cluster.harness.Cluster;
import dev.conch.cluster.harness.TopicReader;
import dev.conch.kafka.Broker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The topics of the project in {@code projects/orders}: what goes in, and what must come out. */
final class Orders implements AutoCloseable {
  static final int PARTITIONS = 4;

  private static final String FILE = Cluster.project("orders");
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Country(String code, String name, int percent) {}

  private static final List<Country> COUNTRIES =
      List.of(
          new Country("NO", "Norway", 125),
          new Country("CI", "Côte d’Ivoire", 118),
          new Country("JP", "Japan", 110));

  private final Broker broker;
  private final String name;
  private final TopicReader output;
  private final BitSet arrived = new BitSet();
  private int sent;
  private int results;

  Orders(Broker broker, String name) throws Exception {
    this.broker = broker;
    this.name = name;
    broker.createTopic(name, PARTITIONS);
    broker.createTopic(name + "-out", 2);
    broker.createTopic(name + "-dead", 1);
    output = new TopicReader(broker, name + "-out");
  }

  /** The arguments of a command that takes the topology file. */
  String[] command(String command, String... more) {
    List<String> words =
        new ArrayList<>(
            List.of(command, FILE, "--var=name=" + name, "--var=brokers=" + broker.address()));
    words.addAll(List.of(more));
    return words.toArray(String[]::new);
  }

  /** Sends the next orders. Their ids count from 0. */
  void send(int count) throws Exception {
    broker.send(
        name,
        IntStream.range(sent, sent + count)
            .mapToObj(
                id ->
                    "{\"id\": %d, \"country\": \"%s\", \"net\": %d}"
                        .formatted(id, country(id).code(), id * 100L))
            .toList());
    sent += count;
  }

  private static Country country(int id) {
    return COUNTRIES.get(id % COUNTRIES.size());
  }

  /** The ids that have come out by now. Every record is checked on the way. */
  BitSet arrived() {
    output.news().forEach(this::check);
    return arrived;
  }

  private void check(String record) {
    JsonNode order;
    try {
      order = JSON.readTree(record);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(record, e);
    }
    int id = order.required("id").intValue();
    String label = id * country(id).percent() + " to " + country(id).name();
    if (id >= sent || !label.equals(order.required("label").textValue())) {
      // An assertion would only make a wait try again.
      throw new IllegalStateException("expected the label '" + label + "' in " + record);
    }
    arrived.set(id);
    results++;
  }

  /** How many results have come for an order that already had one. */
  int duplicates() {
    int distinct = arrived().cardinality();
    return results - distinct;
  }

  /** Waits until both source tasks have their partitions, since a rebalance may repeat records. */
  void awaitTwoReaders() {
    String group = name + "-readers";
    await("two readers share the partitions")
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(
                        broker
                            .admin()
                            .describeConsumerGroups(List.of(group))
                            .all()
                            .get()
                            .get(group)
                            .members())
                    .extracting(member -> member.assignment().topicPartitions().size())
                    .containsExactly(PARTITIONS / 2, PARTITIONS / 2));
  }

  void awaitAll() {
    await("every order comes out")
        .untilAsserted(() -> assertThat(arrived().cardinality()).isEqualTo(sent));
  }

  @Override
  public void close() {
    output.close();
  }
}
