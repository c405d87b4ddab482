package dev.conch.storm.internal.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.TaskStatus;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.FromChild.Reply;
import dev.conch.wire.ToChild;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A bolt that asks to retry, works on several inputs at once, or wants full batches. */
class SlowServiceTest extends Script implements BoltOutput {
  private BoltConversation bolt;

  private static FromChild retry(long id) {
    return new FromChild.ErrorReport("busy", List.of(id));
  }

  @Test
  void anInputIsRetriedForAsLongAsItTakesAndIsInEveryCheckpointMeanwhile() {
    start(1);
    assertThat(offer("a")).containsExactly("send 1 [a]");
    for (long id = 1; id < 100; id++) {
      assertThat(hear(retry(id), Reply.fail(id), worked(1))).noneMatch(e -> e.startsWith("fail"));
      assertThat(bolt.unfinished()).hasToString("[a]");
      assertThat(bolt.status().inFlight()).isEqualTo(1);
      assertThat(after(4 * SECOND)).containsExactly("send " + (id + 1) + " [a]");
    }
    assertThat(bolt.status().outage()).isEqualTo(TaskStatus.Outage.SERVICE);
    assertThat(hear(Reply.ack(100), worked(1))).containsExactly("ack a");
    assertThat(bolt.status()).isEqualTo(new TaskStatus(null, 0, 0, false));
  }

  @Test
  void theEmitsOfARetriedAttemptNeverPassThoughTheyWaitBehindOthers() {
    start(2);
    offer("a", "b");
    hear(
        worked(0, emit("of a", null, false, 1L), emit("stale", null, false, 2L)),
        retry(2),
        Reply.fail(2));
    assertThat(after(SECOND)).as("b is not yet worked through").isEmpty();
    assertThat(hear(Reply.ack(1), worked(2))).containsExactly("emit [of a]", "ack a", "send 3 [b]");
    assertThat(hear(worked(0, emit("of b", null, false, 3L)), Reply.ack(3), worked(1)))
        .containsExactly("emit [of b]", "ack b");
  }

  @Test
  void aPostponedInputOutlivesItsChild() {
    start(2);
    offer("a");
    hear(retry(1), Reply.fail(1));
    bolt.childLost(now);
    bolt.childStarted(now, Map.of());
    hear(new FromChild.Pid(1, Form.BATCHED), new FromChild.Sync());
    assertThat(after(SECOND)).containsExactly("send 2 [a]");
  }

  @Test
  void aConcurrentChildIsKeptSuppliedWhileItsOldestInputIsSlow() {
    start(2);
    assertThat(offer(IntStream.range(0, 20).mapToObj(Integer::toString).toArray(String[]::new)))
        .startsWith("send 1 [0, 1, 2, 3, 4, 5, 6, 7]");
    assertThat(bolt.busyShare()).isEqualTo(1);
    hear(Reply.ack(2));
    for (int id = 3; id < 8; id++) {
      assertThat(hear(Reply.ack(id)))
          .containsExactly("ack " + (id - 1), "send %d [%d]".formatted(id + 7, id + 6));
    }
  }

  @Test
  void aBatchWaitsToFillButNoLongerThanItsWait() {
    batching = new ConversationSettings.Batching(3, 50 * MILLISECOND);
    start(1);
    assertThat(offer("a")).isEmpty();
    now += 30 * MILLISECOND;
    assertThat(offer("b", "c", "d")).containsExactly("send 1 [a, b, c]");
    assertThat(hear(worked(3))).isEmpty();
    assertThat(wakeAt - now).isEqualTo(50 * MILLISECOND);
    assertThat(after(50 * MILLISECOND)).containsExactly("send 4 [d]");
  }

  @Test
  void aBatchGoesOnFillingWhileTheChildIsBusyAndNotAtTheEnd() {
    batching = new ConversationSettings.Batching(2, 60 * SECOND);
    start(1);
    offer("a", "b", "c");
    bolt.stopTicks();
    assertThat(after(0)).containsExactly("send 3 [c]");

    batching = new ConversationSettings.Batching(2, MILLISECOND);
    start(1);
    offer("a", "b", "c");
    assertThat(after(SECOND)).isEmpty();
    assertThat(offer("d")).containsExactly("send 3 [c, d]");
  }

  private List<String> offer(String... words) {
    Stream.of(words).map(Word::of).forEach(bolt::offer);
    return after(0);
  }

  private void start(int concurrency) {
    var handshake =
        new ToChild.Handshake(
            Map.of(), "pids", Map.of(), handshake(UPSTREAM, TICKS).offer().withUnits());
    bolt = new BoltConversation(handshake, settings(), null, (stream, task) -> {});
    conversation = bolt;
    bolt.childStarted(now, Map.of());
    hear(new FromChild.Pid(1, Form.BATCHED, false, concurrency), new FromChild.Sync());
  }

  @Override
  public List<Integer> emit(Effect.Output output) {
    said.add("emit " + output.emit().values());
    return List.of();
  }

  @Override
  public void ack(Input input) {
    said.add("ack " + input);
  }

  @Override
  public void fail(Input input, String error) {
    said.add("fail " + input);
  }
}
