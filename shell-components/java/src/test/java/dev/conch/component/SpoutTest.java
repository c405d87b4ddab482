package dev.conch.component;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.component.InMemoryHost.Text;
import dev.conch.component.InMemoryHost.Wire;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.ToChild;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class SpoutTest {
  private static final class Counting extends Spout<Text> {
    final List<Object> events = new ArrayList<>();
    private int next;

    Counting() {
      super(Text.class);
    }

    @Override
    protected void initialize(Map<String, ?> conf, Map<String, ?> context) {
      events.add(conf.get("greeting") + " " + context.get("taskid"));
    }

    @Override
    protected void nextTuple() {
      emit(new Text.Word("w" + next), id(List.of(next)));
      if (++next == 3) {
        finish();
      }
    }

    @Override
    protected void ack(Object id) {
      events.add(id);
      throw new IllegalStateException("oops");
    }

    @Override
    protected void fail(Object id) {
      emit(new Text.Word("again " + id));
    }

    @Override
    protected void activate() {
      events.add("on");
    }

    @Override
    protected void deactivate() {
      events.add("off");
    }
  }

  @ParameterizedTest
  @MethodSource("dev.conch.component.InMemoryHost#wires")
  void keepsToItsRoomGetsItsIdsBackAndFinishes(Wire wire) throws Exception {
    Counting spout = new Counting();
    InMemoryHost host = new InMemoryHost(wire, spout);
    try (host) {
      host.command(new ToChild.Activation(true));
      for (int asked = 1; asked <= 4; asked++) {
        host.command(new ToChild.Request(1, List.of(), List.of()));
        assertThat(host.emits).hasSize(Math.min(asked, 3));
        assertThat(host.finished).isEqualTo(asked >= 3 && wire.form() != Form.CLASSIC);
      }
      host.command(new ToChild.Request(0, List.of(host.emits.get(0).id()), List.of()));
      host.command(new ToChild.Request(0, List.of(), List.of(host.emits.get(1).id())));
      host.command(new ToChild.Activation(false));
    }
    assertThat(host.firstValues()).containsExactly("w0", "w1", "w2", "again [1]");
    assertThat(host.emits.get(3).id()).isNull();
    assertThat(host.errors).singleElement().asString().contains("oops");
    assertThat(spout.events).containsExactly("hi 3", "on", List.of(0), "off");
  }

  /** Emits once, and then waits for a source that only its close() ends. */
  private static final class Quiet extends Spout<Text> {
    final List<Object> events = new ArrayList<>();
    private final Semaphore source = new Semaphore(1);
    private final boolean stateful;
    private final boolean interruptible;

    Quiet(boolean stateful, boolean interruptible) {
      super(Text.class);
      this.stateful = stateful;
      this.interruptible = interruptible;
    }

    @Override
    protected void nextTuple() throws InterruptedException {
      if (stateful) {
        state(String.class, Long.class).merge("calls", 1L, Long::sum);
      }
      emit(new Text.Word("word"));
      if (stateful && source.tryAcquire()) {
        return;
      } else if (interruptible) {
        source.acquire(2);
      } else {
        source.acquireUninterruptibly(2);
      }
    }

    @Override
    protected void close() {
      events.add(stateful ? state().get("calls") : "closed");
      events.add(Thread.currentThread().isInterrupted());
      source.release(2);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.conch.component.InMemoryHost#wires")
  void aWaitingSpoutSendsItsEmitsAndClosesWhenItsInputEnds(Wire wire) throws Exception {
    Quiet spout = new Quiet(false, true);
    try (InMemoryHost host = new InMemoryHost(wire, spout)) {
      host.send(new ToChild.Request(5, List.of(), List.of()));
      host.until(() -> !host.emits.isEmpty());
      host.endInput();
      host.until(() -> host.worked + host.syncs > 0);
      assertThat(host.status()).isZero();
      assertThat(host.errors).isEmpty();
      assertThat(spout.events).containsExactly("closed", false);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWaitingCallWithStateIsUndoneBeforeTheClose(boolean interruptible) throws Exception {
    Quiet spout = new Quiet(true, interruptible);
    try (InMemoryHost host = new InMemoryHost(Framing.JSON, spout, List.of())) {
      host.command(new ToChild.Request(1, List.of(), List.of()));
      host.send(new ToChild.Request(1, List.of(), List.of()));
      host.endInput();
      assertThat(host.status()).isZero();
      assertThat(spout.events).containsExactly(1L, false);
    }
  }

  @Test
  void saysSoWhenItIsRunAsABolt() throws Exception {
    try (InMemoryHost host =
        new InMemoryHost(
            new Wire(Framing.JSON, Form.BATCHED),
            new Counting(),
            List.of(InMemoryHost.LINES),
            List.of(),
            InMemoryHost.SCHEMA)) {
      host.until(() -> !host.errors.isEmpty());
      assertThat(host.errors.get(0)).endsWith("is a spout, but the topology runs it as a bolt");
    }
  }
}
