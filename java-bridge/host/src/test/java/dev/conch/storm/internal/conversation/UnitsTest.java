package dev.conch.storm.internal.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Fault;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.FromChild.Reply;
import dev.conch.wire.ToChild;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** In the batched delivery a handler's emits pass only if it ends well. */
class UnitsTest extends Script implements BoltOutput {
  private static final FromChild.Sync SYNC = new FromChild.Sync();
  private BoltConversation bolt;

  @Test
  void aClassicEmitIsToldItsTasksAtOnceAndPassesWithItsAck() {
    start(Form.CLASSIC, "a");
    assertThat(hear(Reply.of(emit("x", null, true, 1L)))).containsExactly("tasks [9]");
    assertThat(hear(Reply.ack(1))).containsExactly("emit [x] to [9]", "ack a");
  }

  @Test
  void theEmitsOfAHandlerThatRaisesAreDroppedAndItsErrorIsTheCause() {
    start(Form.CLASSIC, "a");
    hear(Reply.of(emit("x", null, false, 1L)), Reply.of(emit("y", null, false)));
    assertThat(
            hear(
                new FromChild.ErrorReport("Traceback (most recent call last):\nKeyError: 7"),
                Reply.fail(1)))
        .hasSize(2)
        .endsWith("fail a: KeyError: 7");
    assertThat(bolt.status().inFlight()).isEqualTo(1);
  }

  @Test
  void aCrashLosesAndRepeatsNothing() {
    start(Form.CLASSIC, "a", "b");
    hear(
        Reply.of(emit("x", null, false)),
        Reply.ack(1),
        Reply.of(emit("y", null, false, 2L)),
        Reply.of(emit("z", null, false)));
    assertThat(bolt.childLost(now).kind()).isEqualTo(Fault.Kind.RECOVERED);
    bolt.childStarted(now, Map.of());
    assertThat(hear(new FromChild.Pid(1, Form.CLASSIC), SYNC))
        .containsExactly("handshake", "heartbeat", "send 3 [b]", "heartbeat");
  }

  @Test
  void crashesInASlowStartAreNotTheFaultOfTheInputsThatTestForHeartbeats() {
    start(Form.CLASSIC);
    bolt.childLost(now);
    bolt.offer(Word.of("a"));
    for (int id = 1; id <= 5; id++) {
      bolt.childStarted(now, Map.of());
      assertThat(hear(new FromChild.Pid(1, Form.CLASSIC)))
          .containsExactly("handshake", "heartbeat");
      assertThat(after(SECOND)).containsExactly("send " + id + " [a]", "heartbeat");
      assertThat(bolt.childLost(now).kind()).isEqualTo(Fault.Kind.START);
    }
  }

  @Test
  void anEmitWaitsASecondForALateAckAndACrashAfterThatIsNotExact() {
    start(Form.BATCHED, "a");
    assertThat(hear(worked(1, emit("x", null, false, 1L)))).isEmpty();
    assertThat(after(SECOND)).contains("emit [x]");
    assertThat(bolt.childLost(now).kind()).isEqualTo(Fault.Kind.CRASH);
  }

  @Test
  void pastTheLimitEmitsStreamAndAFailureSaysSo() {
    bufferBytes = 10_000;
    start(Form.BATCHED, "a");
    Emit[] emits =
        IntStream.range(0, 100).mapToObj(i -> emit("x", null, false, 1L)).toArray(Emit[]::new);
    assertThat(hear(worked(0, emits))).hasSizeBetween(30, 50);
    assertThat(hear(Reply.fail(1))).hasSize(2).first().asString().startsWith("REPEATED");
  }

  @Test
  void aBoltThatGathersInputsInMemoryForItsTickLosesThemInACrash() {
    tick = 60 * SECOND;
    start(Form.BATCHED, "a");
    hear(Reply.ack(1), worked(1));
    assertThat(bolt.childLost(now).kind()).isEqualTo(Fault.Kind.CRASH);
  }

  @Test
  void aChildThatIsNotHeardIsNotLate() {
    start(Form.BATCHED, "a");
    bolt.setPaused(true, now);
    assertThat(bolt.deadline()).isEqualTo(Conversation.NEVER);
    now += 100 * SECOND;
    bolt.setPaused(false, now);
    assertThat(bolt.deadline()).isEqualTo(now + 30 * SECOND);
  }

  private void start(Form form, String... words) {
    var handshake =
        new ToChild.Handshake(
            Map.of(), "pids", Map.of(), handshake(UPSTREAM, TICKS).offer().withUnits());
    bolt = new BoltConversation(handshake, settings(), null, (stream, task) -> {});
    conversation = bolt;
    bolt.childStarted(now, Map.of());
    hear(new FromChild.Pid(1, form), SYNC);
    Stream.of(words).map(Word::of).forEach(bolt::offer);
    after(0);
  }

  @Override
  public List<Integer> route(Effect.Output output) {
    return List.of(9);
  }

  @Override
  public List<Integer> emit(Effect.Output output) {
    said.add(
        "emit " + output.emit().values() + (output.tasks() == null ? "" : " to " + output.tasks()));
    return List.of();
  }

  @Override
  public void ack(Input input) {
    said.add("ack " + input);
  }

  @Override
  public void fail(Input input, String error) {
    said.add("fail " + input + ": " + error);
  }
}
