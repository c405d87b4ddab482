package dev.conch.topology.internal.packed;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartCounterTest {
  @Test
  void aStartWithOtherTasksIsARebalanceAndNoRestart(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("restarts");
    assertThat(RestartCounter.noteStart(file, List.of(1, 3))).isZero();
    assertThat(RestartCounter.noteStart(file, List.of(3, 1))).isOne();
    assertThat(RestartCounter.noteStart(file, List.of(1, 3))).isEqualTo(2);
    assertThat(RestartCounter.noteStart(file, List.of(1, 2, 3))).isZero();
    assertThat(RestartCounter.noteStart(file, List.of(1, 2, 3))).isOne();
  }
}
