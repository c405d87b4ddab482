package dev.conch.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TroubleTest {
  @Test
  void aSlowFirstAttemptIsNoOutageButASlowLaterOneIs() {
    List<KafkaFault> reports = new ArrayList<>();
    Trouble trouble = new Trouble(reports::add);
    KafkaFault silence = new KafkaFault(KafkaFault.Kind.UNAVAILABLE, "no answer");
    long aMinuteAgo = System.nanoTime() - TimeUnit.MINUTES.toNanos(1);

    trouble.note(silence, aMinuteAgo);
    assertThat(reports).isEmpty();

    trouble.clear();
    trouble.note(silence, aMinuteAgo);
    assertThat(reports).containsExactly(silence);
  }
}
