package dev.conch.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.wire.internal.JsonValues;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ChildCodecTest {
  private static final Map<String, List<Field>> RECORDS =
      Map.of(
          "Tree",
          List.of(
              new Field("label", new Type.OptionalOf(Type.Scalar.BYTES)),
              new Field("below", new Type.MapOf(new Type.ListOf(new Type.RecordRef("Tree"))))));
  private static final StreamSchema TREES =
      StreamSchema.flatten(
          "Trees", "trees", List.of(new Field("Item", new Type.RecordRef("Tree"))), RECORDS);
  private static final StreamSchema WORDS = StreamSchema.untyped("Word", List.of("word"));
  private static final List<InputStreamInfo> INPUTS =
      List.of(new InputStreamInfo(0, "lines", WORDS), new InputStreamInfo(1, "forest", TREES));
  private static final ToChild HANDSHAKE =
      new ToChild.Handshake(
          Map.of("size", 3L),
          "pids",
          Map.of("taskid", 3L),
          new Offer(
              true,
              new Limits(5000, 30),
              INPUTS,
              List.of(WORDS),
              new Schema(Map.of("Trees", TREES, "Word", WORDS), RECORDS)));

  static Stream<Arguments> wires() {
    return Stream.of(Framing.values())
        .flatMap(
            framing ->
                Stream.of(Form.EXTENDED, Form.BATCHED)
                    .flatMap(
                        form ->
                            Stream.of(1, Integer.MAX_VALUE)
                                .map(step -> Arguments.of(framing, form, step))));
  }

  @ParameterizedTest
  @MethodSource("wires")
  void theChildReadsWhatTheHostWrites(Framing framing, Form form, int step) throws Exception {
    Random random = new Random(5);
    for (int round = 0; round < 30; round++) {
      List<InputTuple> tuples = new ArrayList<>();
      for (int i = random.nextInt(12); i >= 0; i--) {
        int input = random.nextInt(2);
        tuples.add(
            new InputTuple(INPUTS.get(input), random.nextInt(2) + 1, values(random, input + 1)));
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      framing.encoder().encode(HANDSHAKE, Form.CLASSIC, bytes);
      framing.encoder().encode(new ToChild.Batch(17, tuples), form, bytes);

      List<ToChild> read = read(ChildCodec.of(framing), bytes.toByteArray(), step);

      assertThat(read.remove(0)).isEqualTo(HANDSHAKE);
      List<InputTuple> received = new ArrayList<>();
      for (ToChild message : read) {
        assertThat(((ToChild.Batch) message).firstId()).isEqualTo(17 + received.size());
        received.addAll(((ToChild.Batch) message).tuples());
      }
      for (InputTuple tuple : received) {
        conform(tuple.values());
      }
      assertThat(received).isEqualTo(tuples);
    }
  }

  @ParameterizedTest
  @MethodSource("wires")
  void theHostReadsWhatTheChildWrites(Framing framing, Form form, int step) throws Exception {
    Random random = new Random(6);
    for (int round = 0; round < 30; round++) {
      List<Emit> emits = new ArrayList<>();
      for (int i = random.nextInt(12); i > 0; i--) {
        List<Long> anchors = random.longs(random.nextInt(3), 1, 99).boxed().toList();
        int task = random.nextInt(3) == 0 ? 4 : 0;
        emits.add(
            random.nextInt(8) == 0
                ? new Emit("Word", List.of(), anchors, null, 0, false, "no")
                : new Emit(
                    random.nextBoolean() ? "Word" : "",
                    values(random, random.nextInt(3)),
                    anchors,
                    null,
                    task,
                    task == 0 && random.nextInt(4) == 0,
                    null));
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      ChildCodec.of(framing)
          .encode(
              new FromChild.Reply(emits, Ids.ofRanges(3, 2, 9, 1), Ids.of(7), 4, true),
              form,
              bytes);

      List<FromChild.Reply> replies = new ArrayList<>();
      Decoder decoder = framing.decoder(Limits.DEFAULT);
      for (byte[] piece : pieces(bytes.toByteArray(), step)) {
        decoder.feed(piece, piece.length, message -> replies.add((FromChild.Reply) message));
      }

      List<Emit> received = replies.stream().flatMap(reply -> reply.emits().stream()).toList();
      for (Emit emit : received) {
        conform(emit.values());
      }
      assertThat(received).isEqualTo(emits);
      assertThat(replies)
          .flatMap(reply -> ChildCodec.expand(reply.acks()))
          .containsExactly(3L, 4L, 9L);
      assertThat(replies).flatMap(reply -> ChildCodec.expand(reply.fails())).containsExactly(7L);
      assertThat(replies.get(replies.size() - 1).finished()).isTrue();
      assertThat(replies.stream().mapToInt(FromChild.Reply::worked).sum())
          .isEqualTo(form == Form.BATCHED ? 4 : 0);
    }
  }

  @ParameterizedTest
  @MethodSource("wires")
  void theHostReadsAChildsConcurrencyAndRetries(Framing framing, Form form, int step)
      throws Exception {
    Random random = new Random(7);
    for (int round = 0; round < 30; round++) {
      int concurrency = random.nextBoolean() ? 1 : 1 + random.nextInt(1 << random.nextInt(31));
      List<FromChild> sent = new ArrayList<>();
      sent.add(new FromChild.Pid(7, form, random.nextBoolean(), concurrency));
      for (int i = 0; i < 4; i++) {
        // No list and an empty one mean different things.
        List<Long> retry = random.longs(random.nextInt(4), 1, 1L << 53).boxed().toList();
        sent.add(new FromChild.ErrorReport("down", random.nextInt(4) == 0 ? null : retry));
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      sent.forEach(message -> ChildCodec.of(framing).encode(message, form, bytes));

      List<FromChild> received = new ArrayList<>();
      Decoder decoder = framing.decoder(Limits.DEFAULT);
      for (byte[] piece : pieces(bytes.toByteArray(), step)) {
        decoder.feed(piece, piece.length, received::add);
      }

      assertThat(received).isEqualTo(sent);
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void theMessageVectorsHoldInBothFramings() throws Exception {
    Path file = Path.of(System.getProperty("conch.root"), "schemas/wire/vectors/messages.json");
    List<Map<String, Object>> vectors;
    try (JsonParser in = JsonValues.factory(99).createParser(file.toFile())) {
      in.nextToken();
      vectors = (List<Map<String, Object>>) JsonValues.read(in);
    }
    assertThat(vectors).isNotEmpty();
    for (Map<String, Object> vector : vectors) {
      byte[] binary = HexFormat.of().parseHex((String) vector.get("hex"));
      ByteArrayOutputStream json = new ByteArrayOutputStream();
      try (JsonGenerator out = JsonEncoder.FACTORY.createGenerator(json)) {
        JsonValues.write(out, vector.get("json"));
        out.writeRaw(JsonEncoder.END);
      }
      if (vector.get("from").equals("host")) {
        // As text, since JSON has no widths; and a protobuf heartbeat has no id.
        assertThat(afterHandshake(Framing.PROTOBUF, binary).toString())
            .isEqualTo(
                afterHandshake(Framing.JSON, json.toByteArray())
                    .toString()
                    .replace("Heartbeat[id=-1,", "Heartbeat[id=0,"));
        continue;
      }
      Form form = vector.get("name").toString().startsWith("reply") ? Form.BATCHED : Form.EXTENDED;
      FromChild message = asHost(Framing.PROTOBUF, binary);
      for (Framing framing : Framing.values()) {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        ChildCodec.of(framing).encode(message, form, written);
        assertThat(asHost(framing, written.toByteArray()))
            .isEqualTo(asHost(framing, framing == Framing.JSON ? json.toByteArray() : binary));
      }
    }
  }

  @Test
  void aClassicIdThatIsNoNumberComesBackAsItWas() throws Exception {
    ChildCodec codec = ChildCodec.of(Framing.JSON);
    byte[] tuple =
        "{\"id\":\"007\",\"comp\":\"a\",\"stream\":\"b\",\"task\":1,\"tuple\":[]}\nend\n"
            .getBytes(UTF_8);
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    codec.encode(
        FromChild.Reply.ack(((ToChild.Batch) read(codec, tuple, 1).get(0)).firstId()),
        Form.CLASSIC,
        out);

    assertThat(out.toString(UTF_8)).isEqualTo("{\"command\":\"ack\",\"id\":\"007\"}\nend\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hello | not valid JSON",
        "{} | 'pidDir' must be a string",
        "[1, true] | must hold integers",
        "{\"command\":\"ack\"} | no 'id'",
        "{\"command\":\"batch\",\"id\":1,\"groups\":[{\"input\":7}]} | input 7"
      })
  void aBrokenMessageNamesItsFault(String frame, String fault) {
    assertThatThrownBy(() -> afterHandshake(Framing.JSON, (frame + "\nend\n").getBytes(UTF_8)))
        .isInstanceOf(BrokenFrameException.class)
        .hasMessageContaining(fault);
  }

  private static FromChild asHost(Framing framing, byte[] bytes) throws Exception {
    List<FromChild> messages = new ArrayList<>();
    framing.decoder(Limits.DEFAULT).feed(bytes, bytes.length, messages::add);
    assertThat(messages).hasSize(1);
    return messages.get(0);
  }

  private static ToChild afterHandshake(Framing framing, byte[] message) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    framing.encoder().encode(HANDSHAKE, Form.CLASSIC, bytes);
    bytes.writeBytes(message);
    return read(ChildCodec.of(framing), bytes.toByteArray(), 1).get(1);
  }

  private static List<ToChild> read(ChildCodec codec, byte[] bytes, int step) throws Exception {
    List<ToChild> messages = new ArrayList<>();
    for (byte[] piece : pieces(bytes, step)) {
      codec.feed(piece, piece.length, messages::add);
    }
    codec.end();
    return messages;
  }

  private static List<byte[]> pieces(byte[] bytes, int step) {
    List<byte[]> pieces = new ArrayList<>();
    for (int from = 0; from < bytes.length; from += step) {
      pieces.add(Arrays.copyOfRange(bytes, from, from + Math.min(step, bytes.length - from)));
    }
    return pieces;
  }

  private static List<Object> values(Random random, int width) {
    return Stream.generate(() -> RandomValues.any(random, 3)).limit(width).toList();
  }

  private static void conform(List<Object> values) throws ValueException {
    new Conformer(Schema.EMPTY).conform(Type.Scalar.ANY, values);
  }
}
