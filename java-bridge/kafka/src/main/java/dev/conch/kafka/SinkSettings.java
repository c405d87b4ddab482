package dev.conch.kafka;

import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a sink writes.
 *
 * @param brokers {@code HOST:PORT}, or several with commas between them
 * @param key the field that is the record's key
 * @param value the field that is the message. If null, that is the whole tuple for a sink that
 *     encodes, and otherwise the only field besides the key.
 * @param properties for the client, with each {@code ${env:NAME}} as it was written
 */
public record SinkSettings(
    String brokers,
    String topic,
    @Nullable String key,
    @Nullable String value,
    Map<String, String> properties)
    implements Serializable {

  public SinkSettings {
    // Sorted, so that equal settings serialize to equal bytes.
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }
}
