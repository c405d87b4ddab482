package dev.conch.storm.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BusyTimeTest {
  private long now;
  private final BusyTime busy = new BusyTime(() -> now);

  private void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      now += 1_000_000_000;
      busy.mark();
    }
  }

  @Test
  void theShareCoversTenSecondsAndWorkThatHasNotEnded() {
    busy.set(1);
    pass(2);
    assertThat(busy.recentShare()).isEqualTo(1);
    busy.set(0.5);
    pass(8);
    assertThat(busy.recentShare()).isEqualTo(0.6);
    busy.set(0);
    pass(10);
    assertThat(busy.recentShare()).isZero();
    assertThat(busy.seconds()).isEqualTo(6);
  }
}
