package dev.conch.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReplaysTest {
  private final Replays replays = new Replays();

  @Test
  void onlyAnEmitAfterItsFailureIsAReplay() {
    replays.emitted("a");
    replays.failed("a");
    replays.emitted("b");
    assertThat(replays.count()).isZero();

    replays.emitted("a");
    replays.failed("a");
    replays.emitted("a");
    assertThat(replays.count()).isEqualTo(2);
  }

  @Test
  void aTupleThatKeepsComingProvesNothing() {
    replays.failed("a");
    replays.emitted("a");
    replays.emitted("a");
    assertThat(replays.count()).isZero();
  }
}
