package dev.conch.storm.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SharedExecutorWaitTest {
  /** After a wait that ends with no emit, Storm sleeps where nothing can wake it. */
  @Test
  void aWakeFromBeforeTheWaitDoesNotEndIt() {
    SharedExecutor executor = new SharedExecutor(Map.of());
    executor.awaitEmits();
    for (int i = 0; i < 5; i++) {
      executor.wake();
      long start = System.nanoTime();
      executor.awaitEmits();
      assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(1_000_000);
    }
  }
}
