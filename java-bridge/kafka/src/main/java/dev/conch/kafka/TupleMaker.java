package dev.conch.kafka;

import static dev.conch.kafka.RecordLayout.required;

import dev.conch.kafka.RecordLayout.Part;
import dev.conch.streams.Column;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.Type.Scalar;
import dev.conch.streams.ValueException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Makes a source's tuples from its records. One thread uses it. */
final class TupleMaker {
  private final MessageDecoder decoder;
  private final RecordLayout layout;
  private final List<Column> columns;

  /** For each column, the part that fills it, or null if the message does. */
  private final @Nullable Part[] parts;

  private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();

  TupleMaker(StreamSchema stream, MessageDecoder decoder, RecordLayout layout) {
    this.decoder = decoder;
    this.layout = layout;
    columns = stream.columns();
    parts = new Part[columns.size()];
    layout.meta().forEach((part, field) -> parts[stream.columnNames().indexOf(field)] = part);
  }

  boolean skips(ConsumerRecord<byte[], byte[]> record) {
    return record.value() == null && !layout.tombstones();
  }

  List<@Nullable Object> make(ConsumerRecord<byte[], byte[]> record) throws ValueException {
    List<@Nullable Object> message = record.value() == null ? null : decode(record.value());
    if (message != null && layout.meta().isEmpty()) {
      return message;
    }
    List<@Nullable Object> values = new ArrayList<>(parts.length);
    int next = 0;
    for (int i = 0; i < parts.length; i++) {
      Part part = parts[i];
      if (part == null) {
        values.add(message == null ? null : message.get(next++));
        continue;
      }
      try {
        values.add(value(part, columns.get(i).type(), record));
      } catch (ValueException e) {
        throw e.within(columns.get(i).name());
      }
    }
    return values;
  }

  private List<@Nullable Object> decode(byte[] message) throws ValueException {
    List<@Nullable Object> usual = decoder.decodeUsual(message);
    if (usual != null) {
      return usual;
    }
    try {
      String text = utf8.decode(ByteBuffer.wrap(message)).toString();
      return decoder.decode(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (CharacterCodingException e) {
      throw new ValueException("the message is not UTF-8");
    }
  }

  private @Nullable Object value(Part part, Type type, ConsumerRecord<byte[], byte[]> record)
      throws ValueException {
    return switch (part) {
      case KEY -> textOrBytes(record.key(), type, "the key");
      case HEADERS -> headers(record.headers(), type);
      case TIMESTAMP -> timestamp(record.timestamp(), type);
      case TOPIC -> record.topic();
      case PARTITION ->
          required(type) == Scalar.INT
              ? (Object) record.partition()
              : (Object) (long) record.partition();
      case OFFSET -> record.offset();
    };
  }

  private static @Nullable Object timestamp(long millis, Type type) throws ValueException {
    if (millis < 0) {
      return absent(type, "the timestamp");
    }
    return required(type) == Scalar.LONG ? (Object) millis : Instant.ofEpochMilli(millis);
  }

  /** Of a name that repeats, a map of lists gets all values, and any other map the last. */
  private Object headers(Headers headers, Type type) throws ValueException {
    Type element = required(type) instanceof Type.MapOf map ? map.element() : Scalar.ANY;
    if (required(element) instanceof Type.ListOf list) {
      Map<String, List<@Nullable Object>> all = new HashMap<>();
      for (Header header : headers) {
        all.computeIfAbsent(header.key(), name -> new ArrayList<>())
            .add(headerValue(header, list.element()));
      }
      return all;
    }
    Map<String, @Nullable Object> last = new HashMap<>();
    Header[] all = headers.toArray();
    for (int i = all.length - 1; i >= 0; i--) {
      if (!last.containsKey(all[i].key())) {
        last.put(all[i].key(), headerValue(all[i], element));
      }
    }
    return last;
  }

  private @Nullable Object headerValue(Header header, Type type) throws ValueException {
    try {
      return textOrBytes(header.value(), type, "a header's value");
    } catch (ValueException e) {
      throw e.withinKey(header.key());
    }
  }

  private @Nullable Object textOrBytes(byte @Nullable [] bytes, Type type, String what)
      throws ValueException {
    if (bytes == null) {
      return absent(type, what);
    }
    try {
      return required(type) == Scalar.BYTES
          ? bytes
          : utf8.decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new ValueException(what + " is not UTF-8, so it needs the type bytes");
    }
  }

  private static @Nullable Object absent(Type type, String what) throws ValueException {
    if (!RecordLayout.takesNull(type)) {
      throw new ValueException(
          "%s is null, so it needs the type optional<%s>".formatted(what, type));
    }
    return null;
  }
}
