package dev.conch.storm.internal.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.FromChild.Pid;
import dev.conch.wire.FromChild.Reply;
import dev.conch.wire.FromChild.Sync;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SpoutConversationTest extends Script {
  private static final Sync SYNC = new Sync();
  private static final String NEXT = "room 1 ack [] fail []";
  private SpoutConversation spout;

  @Test
  void largeTuplesThatWaitForStormStopTheChildFromBeingHeard() {
    bufferBytes = 1 << 20;
    start(Form.BATCHED);
    hear(worked(0, emit("x".repeat(2 << 20), 1L, false)));
    assertThat(spout.listening()).isFalse();
    assertThat(outbox.get(0).messageId().emit().values())
        .singleElement()
        .isInstanceOf(Integer.class);
    spout.delivered(1, now);
    assertThat(spout.listening()).isTrue();
  }

  @Test
  void aClassicSpoutGetsOneCommandAtATime() {
    assertThat(start(Form.CLASSIC)).containsExactly(NEXT);
    hear(Reply.of(emit("a", "one", false)), Reply.of(emit("b", 2L, false)));
    spout.settled(outbox.get(0), true);
    spout.settled(outbox.get(1), false);
    assertThat(after(0)).isEmpty();
    assertThat(hear(SYNC)).containsExactly("room 0 ack [one] fail []");
    assertThat(spout.silence()).contains("an answer to 'ack'");
    assertThat(hear(SYNC)).containsExactly("room 0 ack [] fail [2]");
    spout.setActive(false);
    assertThat(hear(SYNC)).containsExactly("deactivate");
    assertThat(hear(SYNC, SYNC)).isEmpty();
  }

  @Test
  void aBatchedSpoutGetsRoomUpToThePendingCapAndItsAcksInBulk() {
    maxPending = 2;
    assertThat(start(Form.BATCHED)).containsExactly("room 2 ack [] fail []");
    assertThat(hear(worked(1, emit("a", 1L, false), emit("b", 2L, false)))).isEmpty();
    spout.delivered(2, now);
    outbox.forEach(outgoing -> spout.settled(outgoing, true));
    assertThat(after(0)).containsExactly("room 2 ack [1, 2] fail []");
  }

  @Test
  void anIdleSpoutIsAskedAgainAfterAPause() {
    start(Form.CLASSIC);
    assertThat(hear(SYNC)).isEmpty();
    assertThat(after(wakeAt - now)).containsExactly(NEXT);
  }

  @Test
  void aSpoutThatAsksToRetryIsAskedLessOften() {
    start(Form.BATCHED);
    var away = new FromChild.ErrorReport("the queue is away", List.of());
    assertThat(hear(away, worked(1)))
        .containsExactly("UNAVAILABLE waiting to try again: the queue is away");
    assertThat(after(499 * MILLISECOND)).isEmpty();
    assertThat(after(MILLISECOND)).hasSize(1);
    assertThat(hear(away, worked(1))).isEmpty();
    assertThat(wakeAt - now).isEqualTo(SECOND);
  }

  @Test
  void theAcksOfASpoutThatWaitsForItsSourceDoNotHoldUpAStop() {
    start(Form.BATCHED);
    hear(worked(1, emit("a", 1L, false)));
    spout.delivered(1, now);
    spout.settled(outbox.get(0), true);
    assertThat(spout.status().inFlight()).isEqualTo(1);
    after(wakeAt - now);
    assertThat(spout.status().inFlight()).isZero();
    assertThat(spout.isIdle()).isTrue();
  }

  @Test
  void aFinishedSpoutStillGetsItsAcks() {
    start(Form.BATCHED);
    assertThat(hear(Reply.finish(), worked(1, emit("a", 1L, false)))).isEmpty();
    spout.delivered(1, now);
    assertThat(spout.status()).isEqualTo(new TaskStatus(null, 0, 1, true));
    spout.settled(outbox.get(0), true);
    assertThat(after(0)).containsExactly("room 0 ack [1] fail []");
  }

  @Test
  void aBadEmitIsFailedAndItsTaskIdsKeepTheirPlace() {
    start(Form.CLASSIC);
    assertThat(hear(Reply.of(emit("a", 1L, true)), Reply.of(emit(5L, 2L, true))))
        .singleElement()
        .asString()
        .startsWith("REFUSED");
    assertThat(spout.deadline()).as("the child waits for the host").isEqualTo(Conversation.NEVER);
    spout.routed(outbox.get(0), List.of(4), now);
    assertThat(hear(SYNC)).containsExactly("tasks [4]", "tasks []", "room 0 ack [] fail [2]");
    assertThat(outbox).hasSize(1);
  }

  @Test
  void aFullOutboxStopsTheReadingAndTheClock() {
    window = 1;
    start(Form.CLASSIC);
    hear(Reply.of(emit("a", null, false)), Reply.of(emit("b", null, false)));
    assertThat(spout.listening()).isFalse();
    assertThat(spout.deadline()).isEqualTo(Conversation.NEVER);
    now += 100 * SECOND;
    spout.delivered(2, now);
    assertThat(spout.deadline()).isEqualTo(now + 30 * SECOND);
  }

  @Test
  void aNewChildIsActivatedAndHearsNothingOfTheOldOnesTuples() {
    start(Form.CLASSIC);
    hear(Reply.of(emit("a", 1L, true)));
    assertThat(spout.childLost(now).kind()).isEqualTo(Fault.Kind.CRASH);
    spout.childStarted(now, Map.of());
    spout.routed(outbox.get(0), List.of(4), now);
    spout.settled(outbox.get(0), true);
    assertThat(hear(new Pid(2, Form.CLASSIC))).containsExactly("handshake", "activate");
    assertThat(hear(SYNC)).containsExactly(NEXT);
  }

  private List<String> start(Form form) {
    spout = new SpoutConversation(handshake(), settings());
    conversation = spout;
    spout.setActive(true);
    spout.childStarted(now, Map.of());
    assertThat(hear(new Pid(1, form))).containsExactly("handshake", "activate");
    assertThat(spout.status().waitingFor()).isEqualTo("an answer to 'activate'");
    return hear(SYNC);
  }
}
