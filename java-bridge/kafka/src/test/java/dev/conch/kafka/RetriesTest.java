package dev.conch.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetriesTest {
  private static final long MILLISECOND = 1_000_000;
  private static final long TIMEOUT = 30_000 * MILLISECOND;

  private static Message message() {
    return new Message(new ConsumerRecord<>("topic", 0, 0, null, new byte[0]), new Offsets());
  }

  @Test
  void waitsLongerAfterEachFailureAndThenGivesUp() {
    Retries retries = new Retries(9, TIMEOUT);
    Message message = message();
    for (long millis : new long[] {500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000}) {
      assertThat(retries.failed(message, 0)).isNull();
      assertThat(retries.pollDue(millis * MILLISECOND - 1)).isNull();
      assertThat(retries.pollDue(millis * MILLISECOND)).isSameAs(message);
    }
    assertThat(retries.failed(message, 0)).contains("9 failures");
    assertThat(retries.pollDue(TIMEOUT)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "1, true, 1", // It hangs a bolt.
    "5, true, 5",
    "1, false, 0", // An outage on a quiet topic.
    "100, false, 0",
    "100, true, 0", // An outage that only some records meet.
  })
  void givesUpOnTimeoutsOnlyForAFewWhileOthersAreAcked(int stuck, boolean othersPass, int givenUp) {
    Retries retries = new Retries(1, TIMEOUT);
    List<Message> messages =
        new ArrayList<>(Stream.generate(RetriesTest::message).limit(stuck).toList());
    for (int round = 0; round < 5 * Retries.MOST_LONE_TIMEOUTS; round++) {
      long start = round * 3L * TIMEOUT;
      messages.forEach(message -> message.emittedAt = start);
      if (othersPass) {
        Message later = message();
        later.emittedAt = start + 1;
        retries.acked(later);
      }
      messages.removeIf(message -> retries.failed(message, start + TIMEOUT) != null);
      messages.forEach(message -> assertThat(retries.pollDue(start + 2 * TIMEOUT)).isNotNull());
    }
    assertThat(messages).hasSize(stuck - givenUp);
  }
}
