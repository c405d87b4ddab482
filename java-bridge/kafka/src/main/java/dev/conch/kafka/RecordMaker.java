package dev.conch.kafka;

import static java.util.Objects.requireNonNull;

import dev.conch.streams.Column;
import dev.conch.streams.Decimals;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.streams.internal.EncodedText;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Makes a sink's records from its tuples. */
final class RecordMaker {
  private static final Conformer CONFORMER = new Conformer(Schema.EMPTY);

  /**
   * Where a stream has the parts of a record, with -1 for those that it lacks.
   *
   * @param whole what is encoded if no one column is the message
   */
  private record Columns(
      StreamSchema stream,
      StreamSchema whole,
      int value,
      int key,
      int headers,
      int timestamp,
      String valueName) {}

  private final SinkSettings settings;
  private final @Nullable MessageEncoder encoder;

  /** A sink has few inputs, and a stream is slow to hash. */
  private final List<Columns> known = new ArrayList<>();

  RecordMaker(SinkSettings settings, @Nullable MessageEncoder encoder) {
    this.settings = settings;
    this.encoder = encoder;
  }

  /** Null if the tuple has nothing to send. */
  @Nullable ProducerRecord<byte[], byte[]> make(StreamSchema stream, List<@Nullable Object> values)
      throws ValueException {
    Columns at = columns(stream);
    Object value = at.value < 0 ? values : values.get(at.value);
    Object key = at.key < 0 ? null : values.get(at.key);
    if (value == null
        ? key == null || !settings.tombstones()
        : isEmpty(value) && !settings.binary()) {
      return null;
    }
    if (key instanceof BigDecimal amount) {
      // Equal amounts must reach one partition, and be one key to compaction.
      key = Decimals.key(amount);
    }
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            settings.topic(),
            null,
            at.timestamp < 0 ? null : millis(values.get(at.timestamp)),
            key == null ? null : bytes(key, settings.key()),
            value == null ? null : message(at, value, values));
    if (at.headers >= 0) {
      addHeaders(values.get(at.headers), record.headers());
    }
    return record;
  }

  private static boolean isEmpty(Object value) {
    return "".equals(value) || (value instanceof byte[] raw && raw.length == 0);
  }

  private byte[] message(Columns at, Object value, List<@Nullable Object> values)
      throws ValueException {
    if (encoder == null) {
      String field = at.valueName;
      return bytes(settings.binary() ? conform(Type.Scalar.BYTES, value, field) : value, field);
    } else if (at.value >= 0 || at.headers < 0) {
      return encoder.encode(at.stream, values, at.value);
    }
    List<@Nullable Object> rest = new ArrayList<>(values);
    rest.remove(at.headers);
    return encoder.encode(at.whole, rest, -1);
  }

  /** An untyped field has bytes and times as the text that stands for them in JSON. */
  private static Object conform(Type type, Object value, String field) throws ValueException {
    try {
      return requireNonNull(CONFORMER.conform(type, value));
    } catch (ValueException e) {
      throw e.within(field);
    }
  }

  private @Nullable Long millis(@Nullable Object value) throws ValueException {
    if (value == null) {
      return null;
    }
    String field = requireNonNull(settings.timestamp());
    Instant time =
        value instanceof Long || value instanceof Integer
            ? Instant.ofEpochMilli(((Number) value).longValue())
            : (Instant) conform(Type.Scalar.TIMESTAMP, value, field);
    if (time.isBefore(Instant.EPOCH) || time.isAfter(Instant.ofEpochMilli(Long.MAX_VALUE))) {
      throw new ValueException(name(field) + " is outside Kafka's times, which begin in 1970");
    }
    return time.toEpochMilli();
  }

  /** A list stands for a name that repeats. */
  private void addHeaders(@Nullable Object value, Headers headers) throws ValueException {
    if (value == null) {
      return;
    }
    if (!(value instanceof Map<?, ?> map)) {
      throw new ValueException(name(settings.headers()) + " must be a map of headers");
    }
    for (Map.Entry<?, ?> header : map.entrySet()) {
      String name = String.valueOf(header.getKey());
      Object given = header.getValue();
      for (Object each : given instanceof List<?> list ? list : Collections.singletonList(given)) {
        headers.add(name, each == null ? null : bytes(each, settings.headers()));
      }
    }
  }

  private Columns columns(StreamSchema stream) throws ValueException {
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).stream.equals(stream)) {
        return known.get(i);
      }
    }
    String value =
        settings.value() == null && encoder == null ? onlyField(stream) : settings.value();
    String headers = settings.headers();
    Columns found =
        new Columns(
            stream,
            headers == null ? stream : RecordLayout.without(stream, List.of(headers)),
            column(stream, value),
            column(stream, settings.key()),
            column(stream, headers),
            column(stream, settings.timestamp()),
            value == null ? "" : value);
    known.add(found);
    return found;
  }

  private String onlyField(StreamSchema stream) throws ValueException {
    List<Column> candidates = settings.candidates(stream);
    if (candidates.size() != 1) {
      throw new ValueException(
          "it has the fields %s: name one in 'value', or use 'encode: json'"
              .formatted(stream.columnNames()));
    }
    return candidates.get(0).name();
  }

  private static int column(StreamSchema stream, @Nullable String field) throws ValueException {
    if (field == null) {
      return -1;
    }
    for (int i = 0; i < stream.columns().size(); i++) {
      if (stream.columns().get(i).name().equals(field)) {
        return i;
      }
    }
    throw new ValueException("it has no field '" + field + "', only " + stream.columnNames());
  }

  private byte[] bytes(Object value, @Nullable String field) throws ValueException {
    if (value instanceof byte[] raw) {
      return raw;
    }
    if (!(value instanceof CharSequence
        || value instanceof EncodedText
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Instant)) {
      throw new ValueException(
          "%s is a %s, which cannot be sent as it is"
              .formatted(name(field), value.getClass().getSimpleName()));
    }
    try {
      String spelt = value instanceof BigDecimal amount ? amount.toPlainString() : value.toString();
      Conformer.requireWellFormed(spelt);
      return spelt.getBytes(StandardCharsets.UTF_8);
    } catch (ValueException e) {
      throw new ValueException(name(field) + " has a lone surrogate, which UTF-8 cannot hold");
    }
  }

  private static String name(@Nullable String field) {
    return field == null ? "the message" : "the field '" + field + "'";
  }
}
