package dev.conch.component;

import static dev.conch.component.Bolt.anchors;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.component.InMemoryHost.Text;
import dev.conch.component.InMemoryHost.Text.Word;
import dev.conch.component.InMemoryHost.Wire;
import dev.conch.wire.Framing;
import dev.conch.wire.ToChild;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(30)
class RetryTest {
  @ParameterizedTest
  @MethodSource("dev.conch.component.InMemoryHost#wires")
  void failsItsInputEvenWithAutoFailOffAndReportsOnlyTheReason(Wire wire) throws Exception {
    Bolt<Text> bolt =
        BoltTest.bolt(
            (self, line) -> {
              if (line.equals("future")) {
                CompletableFuture.failedFuture(new Retry(line)).join();
              }
              throw new Retry(line);
            });
    bolt.autoFail = false;
    try (InMemoryHost host = new InMemoryHost(wire, bolt)) {
      host.lines(1, "down", "future");
      host.tick();
      host.sync();
      assertThat(host.errors).containsExactly("down", "future", "tick");
      assertThat(host.retries).containsExactly(List.of(1L), List.of(2L), List.of());
      assertThat(host.fails).containsExactly(1L, 2L);
    }
  }

  @Test
  void namesEveryInputThatFailsWithItsUnit() throws Exception {
    List<Tuple> held = new ArrayList<>();
    Bolt<Text> bolt =
        BoltTest.bolt(
            (self, line) -> {
              held.add(self.current());
              if (line.equals("flush")) {
                self.emit(new Word(line), anchors(held));
                held.forEach(self::ack);
                throw new Retry(line);
              } else if (line.equals("acks")) {
                self.ack(self.current());
                throw new Retry(line);
              }
            });
    bolt.autoAck = false;
    try (InMemoryHost host = InMemoryHost.offeringUnits(Framing.JSON, bolt)) {
      host.lines(1, "hold", "flush", "acks");
      host.sync();
      assertThat(host.emits).isEmpty();
      assertThat(host.retries).containsExactly(List.of(1L, 2L), List.of(3L));
      assertThat(host.fails).containsExactly(1L, 2L, 3L);
    }
  }

  @Test
  void undoesATimersHandler() throws Exception {
    Bolt<Text> bolt =
        new Bolt<>(Text.class) {
          @Override
          protected void processTimer(Object key, Instant at) {
            state().put(key, 1);
            emit(new Word("due"));
            throw new Retry("down");
          }
        };
    try (InMemoryHost host = InMemoryHost.offeringTimers(bolt)) {
      host.timer(4, "a");
      host.sync();
      assertThat(host.replies).allMatch(reply -> reply.state() == null && reply.emits().isEmpty());
      assertThat(host.retries).containsExactly(List.of(4L));
      assertThat(host.fails).containsExactly(4L);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.conch.component.InMemoryHost#wires")
  void aSpoutNamesNoInput(Wire wire) throws Exception {
    Spout<Text> spout =
        new Spout<>(Text.class) {
          @Override
          protected void nextTuple() {
            throw new Retry("down");
          }
        };
    try (InMemoryHost host = new InMemoryHost(wire, spout)) {
      host.command(new ToChild.Request(1, List.of(), List.of()));
      assertThat(host.errors).containsExactly("down");
      assertThat(host.retries).containsExactly(List.of());
    }
  }
}
