package dev.conch.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ReadBufferTest {
  @Test
  void aCharacterIsFoundAtAnyPlaceAmongAnyBytes() {
    Random random = new Random(9);
    byte[] bytes = new byte[20_000];
    random.nextBytes(bytes);
    ReadBuffer buffer = new ReadBuffer(Limits.DEFAULT);
    buffer.append(bytes, bytes.length);
    for (int from = 0; from < bytes.length; from++) {
      int length = Math.min(random.nextInt(300), bytes.length - from);
      int found = new String(bytes, from, length, ISO_8859_1).indexOf('\n');
      assertThat(buffer.indexOf('\n', from, from + length))
          .isEqualTo(found < 0 ? -1 : from + found);
    }
  }
}
