package dev.conch.kafka;

import static dev.conch.streams.Type.Scalar.ANY;
import static dev.conch.streams.Type.Scalar.BYTES;
import static dev.conch.streams.Type.Scalar.INT;
import static dev.conch.streams.Type.Scalar.LONG;
import static dev.conch.streams.Type.Scalar.STRING;
import static dev.conch.streams.Type.Scalar.TIMESTAMP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.conch.kafka.RecordLayout.Part;
import dev.conch.streams.Field;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.Type.ListOf;
import dev.conch.streams.Type.MapOf;
import dev.conch.streams.Type.OptionalOf;
import dev.conch.streams.ValueException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

class RecordPartsTest {
  private static final Type BLOB = new OptionalOf(BYTES);
  private static final byte[] BINARY = {-1, 0};
  private static final StreamSchema UNTYPED =
      StreamSchema.untyped("s", List.of("k", "v", "h", "t"));

  private final RecordMaker sink =
      new RecordMaker(
          new SinkSettings("b:1", "out", "k", null, "h", "t", true, true, Map.of()), null);

  private static ConsumerRecord<byte[], byte[]> record(
      byte[] key, byte[] value, Headers headers, long time) {
    return new ConsumerRecord<>(
        "in", 3, 7, time, TimestampType.CREATE_TIME, 0, 0, key, value, headers, Optional.empty());
  }

  private static StreamSchema stream(Field... fields) {
    return StreamSchema.flatten("s", "s", List.of(fields), Map.of());
  }

  private static Object read(Part part, Type type, byte[] key, Headers headers)
      throws ValueException {
    return new TupleMaker(
            stream(new Field("f", type), new Field("v", BYTES)),
            new BytesDecoder(),
            new RecordLayout(Map.of(part, "f"), false))
        .make(record(key, BINARY, headers, 1500))
        .get(0);
  }

  private static Object read(Part part, Type type) throws ValueException {
    return read(part, type, null, new RecordHeaders());
  }

  @Test
  void aRecordComesOutOfASinkAsItWentIntoASource() throws ValueException {
    StreamSchema stream =
        stream(
            new Field("k", BLOB),
            new Field("v", BLOB),
            new Field("h", new MapOf(new ListOf(BLOB))),
            new Field("t", TIMESTAMP));
    TupleMaker source =
        new TupleMaker(
            stream,
            new BytesDecoder(),
            new RecordLayout(Map.of(Part.KEY, "k", Part.HEADERS, "h", Part.TIMESTAMP, "t"), true));
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      Headers headers = new RecordHeaders();
      for (int left = random.nextInt(6); left > 0; left--) {
        headers.add("é".repeat(random.nextInt(3)), bytes(random));
      }
      var in = record(bytes(random), bytes(random), headers, random.nextLong(1L << 45));

      ProducerRecord<byte[], byte[]> out = sink.make(stream, source.make(in));

      if (in.key() == null && in.value() == null) {
        assertThat(out).isNull();
        continue;
      }
      assertThat(out.key()).isEqualTo(in.key());
      assertThat(out.value()).isEqualTo(in.value());
      assertThat(out.timestamp()).isEqualTo(in.timestamp());
      assertThat(byName(out.headers())).isEqualTo(byName(headers));
    }
  }

  private static byte[] bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(4)];
    random.nextBytes(bytes);
    return random.nextInt(4) == 0 ? null : bytes;
  }

  private static List<Header> byName(Headers headers) {
    return Stream.of(headers.toArray()).sorted(Comparator.comparing(Header::key)).toList();
  }

  @Test
  void eachPartHasTheClassOfItsFieldsType() throws ValueException {
    assertThat(read(Part.PARTITION, INT)).isEqualTo(3);
    assertThat(read(Part.PARTITION, ANY)).isEqualTo(3L);
    assertThat(read(Part.OFFSET, LONG)).isEqualTo(7L);
    assertThat(read(Part.TOPIC, STRING)).isEqualTo("in");
    assertThat(read(Part.TIMESTAMP, LONG)).isEqualTo(1500L);
    assertThat(read(Part.TIMESTAMP, ANY)).isEqualTo(Instant.ofEpochMilli(1500));
    assertThat(read(Part.KEY, ANY)).isNull();
    Headers repeated = new RecordHeaders().add("a", BINARY).add("a", "last".getBytes(UTF_8));
    assertThat(read(Part.HEADERS, ANY, null, repeated)).isEqualTo(Map.of("a", "last"));
  }

  @Test
  void aPartThatItsFieldCannotHoldIsRefusedWithTheTypeThatCould() {
    assertThatThrownBy(() -> read(Part.KEY, STRING))
        .hasMessage("field 'f': the key is null, so it needs the type optional<string>");
    assertThatThrownBy(() -> read(Part.KEY, ANY, BINARY, new RecordHeaders()))
        .hasMessage("field 'f': the key is not UTF-8, so it needs the type bytes");
    assertThatThrownBy(
            () -> read(Part.HEADERS, new MapOf(STRING), null, new RecordHeaders().add("a", BINARY)))
        .hasMessage("field 'f.<key>': a header's value is not UTF-8, so it needs the type bytes");
  }

  @Test
  void anUntypedTupleMayHaveBytesAndTimesAsJsonSpellsThem() throws ValueException {
    var made =
        sink.make(UNTYPED, Arrays.asList("k", "/wA=", Map.of("n", 1L), "1970-01-01T00:00:02Z"));

    assertThat(made.value()).isEqualTo(BINARY);
    assertThat(made.timestamp()).isEqualTo(2000);
    assertThat(made.headers().lastHeader("n").value()).asString(UTF_8).isEqualTo("1");
    assertThatThrownBy(() -> sink.make(UNTYPED, Arrays.asList("k", "not base64", null, null)))
        .hasMessageStartingWith("field 'v'");
    assertThatThrownBy(() -> sink.make(UNTYPED, Arrays.asList("k", BINARY, "text", null)))
        .hasMessage("the field 'h' must be a map of headers");
    assertThatThrownBy(() -> sink.make(UNTYPED, Arrays.asList("k", BINARY, null, -1L)))
        .hasMessageContaining("begin in 1970");
  }
}
