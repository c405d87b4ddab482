package dev.conch.kafka;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a source reads.
 *
 * @param brokers {@code HOST:PORT}, or several with commas between them
 * @param start where a group begins that has never read a topic
 * @param deadLetter the topic for records that are set aside, or null for one beside each topic
 * @param properties for the clients, with each {@code ${env:NAME}} as it was written
 * @param joinGroup if false, the source leaves no trace in Kafka: no member, commit or dead letter
 */
public record SourceSettings(
    String brokers,
    List<String> topics,
    String group,
    Start start,
    @Nullable String deadLetter,
    Map<String, String> properties,
    boolean joinGroup)
    implements Serializable {

  /** A time in milliseconds since 1970, or an end of a partition as Kafka's protocol writes it. */
  public record Start(long millis) implements Serializable {
    public static final Start EARLIEST = new Start(-2);
    public static final Start LATEST = new Start(-1);
  }

  public SourceSettings {
    topics = List.copyOf(topics);
    // Sorted, so that equal settings serialize to equal bytes.
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  /** Where the records of one of its topics are set aside. */
  public String deadLetter(String topic) {
    return deadLetter == null ? topic + "-dead-letter" : deadLetter;
  }

  public List<String> deadLetterTopics() {
    return topics.stream().map(this::deadLetter).distinct().toList();
  }

  /** The same source for a local run, which must not disturb a deployment. */
  public SourceSettings outsideGroup() {
    return new SourceSettings(brokers, topics, group, start, deadLetter, properties, false);
  }
}
