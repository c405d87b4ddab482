package dev.conch.component;

import static dev.conch.component.Bolt.anchors;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.component.InMemoryHost.Text;
import dev.conch.component.InMemoryHost.Text.Word;
import dev.conch.component.InMemoryHost.Wire;
import dev.conch.streams.Type;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.InputTuple;
import dev.conch.wire.ToChild;
import dev.conch.wire.internal.StateText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(30)
class BoltConcurrencyTest {
  private static final String WIRES = "dev.conch.component.InMemoryHost#wires";
  private static final Wire BATCHED = new Wire(Framing.JSON, Form.BATCHED);

  private final CountDownLatch gate = new CountDownLatch(1);

  private static Bolt<Text> bolt(int concurrency, BoltTest.Script script) {
    Bolt<Text> bolt = BoltTest.bolt(script);
    bolt.concurrency = concurrency;
    return bolt;
  }

  /** Its key is the line. */
  private static InMemoryHost stateful(Framing framing, Bolt<?> bolt) throws Exception {
    return new InMemoryHost(framing, bolt, List.of(Type.Scalar.STRING));
  }

  private static List<Object> list(Bolt<Text> bolt, String key) {
    return bolt.<String, List<Object>>state().computeIfAbsent(key, absent -> new ArrayList<>());
  }

  private static Map<Object, String> saved(InMemoryHost host) throws Exception {
    Map<Object, String> saved = new HashMap<>();
    for (FromChild.Reply reply : host.replies) {
      if (reply.state() != null) {
        StateText.read(reply.state(), 20).forEach(each -> saved.put(each.key(), each.value()));
      }
    }
    return saved;
  }

  @ParameterizedTest
  @MethodSource(WIRES)
  void justSoManyHandlersOverlapEachWithItsOwnInput(Wire wire) throws Exception {
    CyclicBarrier three = new CyclicBarrier(3);
    AtomicInteger running = new AtomicInteger();
    BoltTest.Script script =
        (bolt, line) -> {
          assertThat(running.incrementAndGet()).isLessThanOrEqualTo(3);
          three.await();
          running.decrementAndGet();
          bolt.emit(new Word(Integer.valueOf(line).toString()));
        };
    try (InMemoryHost host = new InMemoryHost(wire, bolt(3, script))) {
      host.lines(1, "1", "2", "bad", "4", "5", "6");
      host.sync();
      assertThat(host.concurrency).isEqualTo(wire.form() == Form.CLASSIC ? 1 : 3);
      assertThat(host.emits)
          .hasSize(5)
          .allMatch(emit -> emit.values().equals(List.of("" + emit.anchors().get(0))));
      assertThat(host.acks).containsExactlyInAnyOrder(1L, 2L, 4L, 5L, 6L);
      assertThat(host.fails).containsExactly(3L);
    }
  }

  @ParameterizedTest
  @EnumSource(Framing.class)
  void aSlowHandlerHoldsBackItsOwnEmitsAndWorkedAndSyncsButNoOtherInput(Framing framing)
      throws Exception {
    BoltTest.Script script =
        (bolt, line) -> {
          bolt.emit(new Word(line));
          if (line.equals("slow")) {
            gate.await();
            throw new IllegalStateException(line);
          }
        };
    try (InMemoryHost host = InMemoryHost.offeringUnits(framing, bolt(2, script))) {
      host.lines(1, "slow", "quick");
      host.send(new ToChild.Heartbeat(-9));
      host.lines(3, "later");
      host.until(() -> host.acks.size() == 2);
      assertThat(host.worked + host.syncs).isZero();
      gate.countDown();
      host.until(() -> host.syncs == 1);
      assertThat(host.firstValues()).containsExactly("quick", "later");
      assertThat(host.fails).containsExactly(1L);
      assertThat(host.worked).isEqualTo(3);
    }
  }

  @Test
  void anAckWaitsForTheEmitThatAnotherHandlerHasAnchoredToItsInput() throws Exception {
    CompletableFuture<Tuple> held = new CompletableFuture<>();
    CountDownLatch anchored = new CountDownLatch(1);
    BoltTest.Script script =
        (bolt, line) -> {
          if (line.equals("held")) {
            held.complete(bolt.current());
            anchored.await();
            bolt.emit(new Word("first"), anchors());
          } else {
            bolt.emit(new Word("second"), anchors(held.get()));
            anchored.countDown();
            gate.await();
          }
        };
    try (InMemoryHost host = InMemoryHost.offeringUnits(Framing.JSON, bolt(2, script))) {
      host.lines(1, "held", "joins");
      host.until(() -> host.worked == 1);
      assertThat(host.acks).isEmpty();
      gate.countDown();
      host.sync();
      assertThat(host.emits).map(Emit::anchors).containsExactly(List.of(), List.of(1L));
      assertThat(host.acks).containsExactlyInAnyOrder(1L, 2L);
    }
  }

  @Test
  void aThreadThatAHandlerStartsHasNoCurrentInput() throws Exception {
    BoltTest.Script script =
        (bolt, line) -> CompletableFuture.runAsync(() -> bolt.emit(new Word(line))).get();
    try (InMemoryHost host = new InMemoryHost(BATCHED, bolt(2, script))) {
      host.lines(1, "a");
      host.sync();
      assertThat(host.emits).isEmpty();
      assertThat(host.errors).singleElement().asString().contains("must name its anchors");
    }
  }

  @ParameterizedTest
  @EnumSource(Framing.class)
  void aHotKeyTakesOneThreadAndACommitHoldsNothingOfItsRunningHandler(Framing framing)
      throws Exception {
    CountDownLatch changed = new CountDownLatch(1);
    AtomicInteger hot = new AtomicInteger();
    BoltTest.Script script =
        (bolt, line) -> {
          int turn = line.equals("hot") ? hot.incrementAndGet() : 0;
          list(bolt, line).add(turn);
          bolt.emit(new Word(line + turn));
          if (turn == 2) {
            changed.countDown();
            gate.await();
            throw new IllegalStateException(line);
          } else if (turn == 0) {
            changed.await();
          }
        };
    try (InMemoryHost host = stateful(framing, bolt(2, script))) {
      host.lines(1, "hot", "hot", "hot", "hot", "cold");
      host.until(() -> host.acks.size() == 2);
      assertThat(saved(host)).isEqualTo(Map.of("hot", "[1]", "cold", "[0]"));
      assertThat(host.firstValues()).containsExactly("hot1", "cold0");
      gate.countDown();
      host.sync();
      assertThat(saved(host)).isEqualTo(Map.of("hot", "[1,3,4]", "cold", "[0]"));
      assertThat(host.fails).containsExactly(2L);
    }
  }

  @ParameterizedTest
  @EnumSource(Framing.class)
  void manyKeysWithFailuresAndTicksEndAsIfHandledOneByOne(Framing framing) throws Exception {
    BoltTest.Script script =
        (bolt, line) -> {
          if (line.equals("tick")) {
            long sum = 0;
            for (Map.Entry<Object, Object> entry : bolt.state().entrySet()) {
              sum += entry.getKey() instanceof String ? (Long) entry.getValue() : 0;
            }
            bolt.emit(new Word("" + sum));
            return;
          }
          long count = bolt.state(String.class, Long.class).getOrDefault(line, 0L);
          Thread.sleep(count % 2);
          bolt.state().put(line, count + 1);
          bolt.state().put(List.of(line, count), true);
          assertThat(bolt.stateUnder(line, Boolean.class)).hasSize((int) count + 1);
          if (bolt.current().task() == 0) {
            throw new Retry("later");
          }
        };
    Random random = new Random(18);
    List<Object> sums = new ArrayList<>();
    Map<Object, Integer> counts = new HashMap<>();
    try (InMemoryHost host = stateful(framing, bolt(16, script))) {
      for (int round = 0; round < 20; round++) {
        List<InputTuple> tuples = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
          String key = "k" + random.nextInt(40);
          int task = random.nextInt(8);
          counts.merge(key, Math.min(task, 1), Integer::sum);
          tuples.add(new InputTuple(InMemoryHost.LINES, task, List.of(key)));
        }
        host.send(new ToChild.Batch(1 + 100L * round, tuples));
        host.tick();
        host.sync();
        sums.add("" + counts.values().stream().mapToInt(count -> count).sum());
      }
      assertThat(host.errors).containsOnly("later");
      assertThat(host.firstValues()).isEqualTo(sums);
      assertThat(host.worked).isEqualTo(2020);
      Map<Object, String> saved = saved(host);
      counts.forEach((key, count) -> assertThat(saved).containsEntry(key, "" + count));
    }
  }

  @Test
  void aTimerWaitsForItsKeyAndForNoOther() throws Exception {
    Bolt<Text> bolt =
        new Bolt<>(Text.class) {
          @Override
          protected void process(Text input) throws Exception {
            gate.await();
            state().put("a", "set");
          }

          @Override
          protected void processTimer(Object key, Instant at) {
            emit(new Word(key + " " + state().get(key)));
          }
        };
    bolt.concurrency = 3;
    try (InMemoryHost host = InMemoryHost.offeringTimers(bolt)) {
      host.lines(1, "a");
      host.timer(2, "a");
      host.timer(3, "b");
      host.until(() -> !host.acks.isEmpty());
      gate.countDown();
      host.sync();
      assertThat(host.firstValues()).containsExactly("b null", "a set");
      assertThat(host.emits).map(Emit::anchors).containsExactly(List.of(3L), List.of(2L));
    }
  }

  @Test
  void aHandlerMayUseNoOtherKey() throws Exception {
    CompletableFuture<List<Object>> kept = new CompletableFuture<>();
    BoltTest.Script script =
        (bolt, line) -> {
          switch (line) {
            case "owner" -> kept.complete(list(bolt, line));
            case "get" -> bolt.emit(new Word("" + bolt.state().get("owner")));
            case "put" -> bolt.state().put(List.of("owner", 1), 1);
            case "under" -> bolt.stateUnder("owner", Object.class);
            case "size" -> bolt.emit(new Word("" + bolt.state().size()));
            case "each" -> bolt.state().forEach((key, value) -> {});
            default -> kept.get().add(1);
          }
        };
    try (InMemoryHost host = stateful(Framing.JSON, bolt(2, script))) {
      host.lines(1, "owner", "get", "put", "under", "size", "each", "in place");
      host.sync();
      assertThat(host.acks).containsExactly(1L);
      assertThat(host.errors).hasSize(6).allMatch(text -> text.contains("only its input's key"));
      assertThat(saved(host)).isEqualTo(Map.of("owner", "[]"));
    }
  }

  @Test
  void closeWaitsForTheRunningHandlers() throws Exception {
    List<String> events = new ArrayList<>();
    Bolt<Text> bolt =
        new Bolt<>(Text.class) {
          @Override
          protected void process(Text input) throws Exception {
            Thread.sleep(100);
            events.add("handled");
          }

          @Override
          protected void close() {
            events.add("closed");
          }
        };
    bolt.concurrency = 2;
    try (InMemoryHost host = new InMemoryHost(BATCHED, bolt)) {
      host.lines(1, "a");
    }
    assertThat(events).containsExactly("handled", "closed");
  }

  @Test
  void aConcurrencyThatCannotBeHonouredIsReported() throws Exception {
    Bolt<Text> late =
        new Bolt<>(Text.class) {
          @Override
          protected void initialize(Map<String, ?> conf, Map<String, ?> context) {
            concurrency = 8;
          }
        };
    try (InMemoryHost tooLate = new InMemoryHost(BATCHED, late);
        InMemoryHost none = new InMemoryHost(BATCHED, bolt(0, (bolt, line) -> {}));
        InMemoryHost noKey = new InMemoryHost(Framing.JSON, bolt(8, (b, l) -> {}), List.of())) {
      tooLate.until(() -> !tooLate.errors.isEmpty());
      none.until(() -> !none.errors.isEmpty());
      noKey.sync();
      assertThat(tooLate.errors.get(0)).contains("in the constructor");
      assertThat(none.errors).containsExactly("concurrency must be at least 1, not 0");
      assertThat(noKey.concurrency).isEqualTo(1);
      assertThat(noKey.others).singleElement().asString().contains("has no effect");
    }
  }
}
