package dev.conch.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffsetsTest {
  @ParameterizedTest
  @CsvSource({
    "read 5, 5",
    "read 5; settle 5, 6",
    "read 5; read 6; settle 6, 5",
    "read 5; read 9; settle 5, 9",
    "read 5; skip 12, 5",
    "read 5; skip 12; settle 5, 12",
    "read 5; settle 5; skip -1, 6",
    "skip -1, -1",
    "read 5; settle 5; committed 6, -1",
  })
  void commitsWhereAReaderWouldHaveToResume(String script, long expected) {
    Offsets offsets = new Offsets();
    for (String step : script.split("; ", -1)) {
      String[] words = step.split(" ", -1);
      long offset = Long.parseLong(words[1]);
      switch (words[0]) {
        case "read" -> offsets.read(offset);
        case "settle" -> offsets.settle(offset);
        case "skip" -> offsets.skipTo(offset);
        default -> offsets.committed(offset);
      }
    }
    assertThat(offsets.toCommit()).isEqualTo(expected);
  }

  @Test
  void neverPassesAnUnsettledOffsetWhateverTheGapsAndTheOrderOfAcks() {
    Random random = new Random(7);
    Offsets offsets = new Offsets();
    List<Long> unsettled = new ArrayList<>();
    long next = 0;
    for (int i = 0; i < 20_000; i++) {
      if (unsettled.isEmpty() || random.nextInt(100) < 48) {
        next += random.nextInt(3);
        unsettled.add(next);
        offsets.read(next++);
      } else {
        offsets.settle(unsettled.remove(random.nextInt(unsettled.size())));
      }
      long resume = unsettled.isEmpty() ? next : Collections.min(unsettled);
      assertThat(offsets.toCommit()).isEqualTo(resume);
    }
  }
}
