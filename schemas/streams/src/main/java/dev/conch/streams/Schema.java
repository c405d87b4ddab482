package dev.conch.streams;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Streams by name, in the order written, and the members of every record type that they use. */
public record Schema(Map<String, StreamSchema> streams, Map<String, List<Field>> records)
    implements Serializable {
  public static final Schema EMPTY = new Schema(Map.of(), Map.of());

  public Schema {
    streams = Collections.unmodifiableMap(new LinkedHashMap<>(streams));
    records = Collections.unmodifiableMap(new LinkedHashMap<>(records));
  }

  /** The stream that Storm knows by this name. */
  public Optional<StreamSchema> byWireName(String wireName) {
    return streams.values().stream().filter(stream -> stream.wireName().equals(wireName)).findAny();
  }

  /** The members of a record type. */
  public List<Field> members(Type.RecordRef record) {
    return requireNonNull(records.get(record.name()), record.name());
  }
}
