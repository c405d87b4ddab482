package dev.conch.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.conch.streams.StreamSchema;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonEncoderTest {
  private static final StreamSchema STREAM = StreamSchema.untyped("s", List.of("f"));
  private static final InputStreamInfo A = new InputStreamInfo(0, "a", STREAM);
  private static final InputStreamInfo B = new InputStreamInfo(1, "b", STREAM);

  @Test
  void aClassicTupleIsOneLineOfAscii() {
    assertThat(
            encode(
                new ToChild.Batch(
                    7,
                    List.of(
                        new InputTuple(A, 2, List.of("\u00e9\n", new byte[] {1}, Instant.EPOCH)))),
                Form.CLASSIC))
        .isEqualTo(
            "{'id':'7','comp':'a','stream':'s','task':2,'tuple':['\\u00E9\\n','AQ==','1970-01-01T00:00:00Z']}\nend\n");
  }

  @Test
  void aBatchGivesItsOrderOnlyWhereGroupsInterleave() {
    InputTuple a = new InputTuple(A, 2, List.of(1));
    InputTuple b = new InputTuple(B, 3, List.of(2));
    String groups =
        "{'command':'batch','id':7,'groups':[{'input':0,'task':2,'count':2,'columns':[[1,1]]},{'input':1,'task':3,'count':1,'columns':[[2]]}]";
    assertThat(encode(new ToChild.Batch(7, List.of(a, a, b)), Form.BATCHED))
        .isEqualTo(groups + "}\nend\n");
    assertThat(encode(new ToChild.Batch(7, List.of(a, b, a)), Form.BATCHED))
        .isEqualTo(groups + ",'order':[0,1,0]}\nend\n");
  }

  @Test
  void aSpoutGetsItsIdsBackAsItSentThem() {
    assertThat(encode(new ToChild.Request(0, List.of(5L), List.of()), Form.CLASSIC))
        .contains("'id':5", "'command':'ack'");
    assertThat(encode(new ToChild.Request(0, List.of(), List.of("5")), Form.CLASSIC))
        .contains("'id':'5'", "'command':'fail'");
    assertThat(encode(new ToChild.Request(9, List.of(1L, 2L, 3L, 7L), List.of()), Form.BATCHED))
        .contains("'ack':[1,3,7,1]", "'room':9");
  }

  @Test
  void aBatchNeverExceedsTheWeightOfItsTuples() throws Exception {
    Random random = new Random(2);
    Weigher weigher = Framing.JSON.weigher(Limits.DEFAULT);
    for (int round = 0; round < 500; round++) {
      List<InputTuple> tuples = new ArrayList<>();
      long weight = 0;
      for (int task = random.nextInt(5); task >= 0; task--) {
        List<Object> values = Collections.singletonList(RandomValues.any(random, 3));
        weight += weigher.weigh(STREAM, values);
        tuples.add(new InputTuple(A, task, values));
      }
      assertThat(
              (long)
                  encode(new ToChild.Batch(Long.MAX_VALUE / 2, tuples), Form.BATCHED)
                      .getBytes(UTF_8)
                      .length)
          .isLessThanOrEqualTo(weight);
    }
  }

  @Test
  void aValueWithNoJsonFormIsRefusedByName() {
    Weigher weigher = Framing.JSON.weigher(new Limits(100, 1), Form.BATCHED);
    assertThatThrownBy(() -> weigher.weigh(STREAM, List.of(List.of(Float.NaN))))
        .hasMessage("field 'f': NaN and infinities have no JSON form");
    assertThatThrownBy(() -> weigher.weigh(STREAM, List.of(new Object())))
        .hasMessageContaining("java.lang.Object cannot be sent");
    assertThatThrownBy(() -> weigher.weigh(STREAM, List.of(List.of(List.of()))))
        .hasMessageContaining("nested deeper than 1");
  }

  private static String encode(ToChild message, Form form) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Framing.JSON.encoder().encode(message, form, bytes);
    return bytes.toString(UTF_8).replace('"', '\'');
  }
}
