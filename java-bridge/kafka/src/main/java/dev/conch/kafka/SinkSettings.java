package dev.conch.kafka;

import dev.conch.streams.Column;
import dev.conch.streams.StreamSchema;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a sink writes.
 *
 * @param brokers {@code HOST:PORT}, or several with commas between them
 * @param key the field that is the record's key
 * @param value the field that is the message. If null, that is the whole tuple for a sink that
 *     encodes, and otherwise the only field that has no other use.
 * @param headers the field that holds the record's headers. It is no part of the whole tuple.
 * @param timestamp the field that is the record's timestamp
 * @param binary whether the message must be bytes, which may then be none
 * @param tombstones whether a null message with a key is sent
 * @param properties for the client, with each {@code ${env:NAME}} as it was written
 */
public record SinkSettings(
    String brokers,
    String topic,
    @Nullable String key,
    @Nullable String value,
    @Nullable String headers,
    @Nullable String timestamp,
    boolean binary,
    boolean tombstones,
    Map<String, String> properties)
    implements Serializable {

  public SinkSettings {
    // Sorted, so that equal settings serialize to equal bytes.
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  public SinkSettings(
      String brokers,
      String topic,
      @Nullable String key,
      @Nullable String value,
      Map<String, String> properties) {
    this(brokers, topic, key, value, null, null, false, false, properties);
  }

  /** The columns that could be the message, if no {@code value} names it. */
  public List<Column> candidates(StreamSchema stream) {
    List<@Nullable String> used = Arrays.asList(key, headers, timestamp);
    List<Column> columns = stream.columns();
    return columns.size() == 1
        ? columns
        : columns.stream().filter(column -> !used.contains(column.name())).toList();
  }
}
