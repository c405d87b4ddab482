package dev.conch.storm.internal.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild.ErrorReport;
import dev.conch.wire.FromChild.Pid;
import dev.conch.wire.FromChild.Reply;
import dev.conch.wire.FromChild.Sync;
import dev.conch.wire.Ids;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BoltConversationTest extends Script implements BoltOutput {
  private static final Sync SYNC = new Sync();
  private BoltConversation bolt;

  @Test
  void sendsNoInputUntilTheChildHasAnsweredAHeartbeat() {
    create();
    bolt.childStarted(now, Map.of());
    assertThat(offer("a")).containsExactly("handshake");
    assertThat(hear(new Pid(1, Form.CLASSIC))).containsExactly("heartbeat");
    assertThat(bolt.deadline()).isEqualTo(now + 600 * SECOND);
    assertThat(hear(SYNC)).containsExactly("send 1 [a]", "heartbeat");
    assertThat(bolt.deadline()).isEqualTo(now + 30 * SECOND);
  }

  @Test
  void emitsReachStormBeforeTheAckOfTheirAnchor() {
    start(Form.BATCHED);
    offer("a");
    assertThat(
            hear(
                new Reply(
                    List.of(emit("x", null, false, 1L), emit("y", null, true, 1L)),
                    Ids.of(1),
                    Ids.NONE,
                    1,
                    false)))
        .containsExactly("emit words [x] [a]", "emit words [y] [a]", "tasks [9]", "ack a");
    assertThat(bolt.status()).isEqualTo(new TaskStatus(null, 0, 0, false));
  }

  @Test
  void batchesGrowWhileTheChildIsQuickAndShrinkWhenItIsSlow() {
    start(Form.BATCHED);
    assertThat(offer("abcdefghijklmnopqrstuvwxyz".split("")))
        .containsExactly("send 1 [a]", "send 2 [b]");
    assertThat(hear(worked(2))).containsExactly("send 3 [c, d, e, f]", "send 7 [g, h, i, j]");
    now += 200 * MILLISECOND;
    assertThat(hear(worked(4))).containsExactly("send 11 [k, l]");
  }

  @Test
  void aBatchStaysUnderTheFrameLimit() {
    limits = new Limits(3000, 10);
    start(Form.BATCHED);
    offer("a");
    hear(worked(1));
    String large = "x".repeat(200);
    assertThat(offer(large, large))
        .containsExactly("send 2 [" + large + "]", "send 3 [" + large + "]");
  }

  static Stream<Arguments> lists() {
    return Stream.of(
        arguments(Collections.nCopies(500, Map.of("tags", List.of())), 2),
        arguments(Collections.nCopies(5000, 0.5), 1));
  }

  @ParameterizedTest
  @MethodSource("lists")
  void manyListsAndMapsCutABatchShortButLongVectorsDoNot(List<?> value, int batches) {
    start(Form.BATCHED);
    offer("a");
    hear(worked(1));
    for (int i = 0; i < 4; i++) {
      bolt.offer(new Word(new InputTuple(UPSTREAM, 1, List.of(value)), "list", true));
    }
    assertThat(after(0)).hasSize(batches).allMatch(effect -> effect.startsWith("send"));
  }

  @Test
  void heldInputsDoNotFillTheWindowAndTicksPassAFullOne() {
    window = 2;
    tick = 100 * MILLISECOND;
    start(Form.BATCHED);
    offer("a", "b", "c", "d", "e");
    assertThat(hear(worked(2))).containsExactly("send 3 [c]", "send 4 [d]");
    assertThat(bolt.hasRoom()).isFalse();
    assertThat(after(tick)).containsExactly("tick");
    assertThat(after(5 * tick)).as("ticks do not pile up").isEmpty();
    assertThat(hear(Reply.ack(-2), Reply.of(emit("x", null, false, -2L))))
        .containsExactly("emit words [x] []");
    bolt.stopTicks();
    assertThat(hear(worked(3))).containsExactly("send 5 [e]");
  }

  @Test
  void stormsTicksKeepTheirPlace() {
    start(Form.BATCHED);
    bolt.offer(new Word(new InputTuple(TICKS, -1, List.of(1)), "t", false));
    assertThat(offer("a")).containsExactly("tick", "send 1 [a]");
  }

  static Stream<Arguments> badEmits() {
    return Stream.of(
        arguments(
            emit(5L, null, true, 1L), "'Word': field 'word': expected string, got the number 5"),
        arguments(
            new Emit("", new ArrayList<>(), List.of(1L), null, 0, true, null),
            "'Word': got 0 values for the fields [word]"),
        arguments(
            new Emit("other", List.of("x"), List.of(1L), null, 0, true, null),
            "'other': the component declares only the streams [words]"),
        arguments(
            emit("x", null, true, 1L, 8L),
            "'Word': it has an unknown anchor: an id that the host never sent"),
        arguments(emit("throw", null, true, 1L), "'Word': Storm says no"));
  }

  @ParameterizedTest
  @MethodSource("badEmits")
  void aBadEmitFailsItsAnchorsAndTheirLaterAckIsDropped(Emit bad, String problem) {
    start(Form.CLASSIC);
    offer("a");
    assertThat(hear(Reply.of(bad), Reply.ack(1)))
        .containsExactlyInAnyOrder(
            "REFUSED refused an emit on stream " + problem, "fail a", "tasks []");
  }

  @Test
  void anInputWithNoJsonFormIsFailedAlone() {
    start(Form.BATCHED);
    bolt.offer(new Word(new InputTuple(UPSTREAM, 1, List.of(Double.NaN)), "nan", true));
    assertThat(offer("a"))
        .containsExactly(
            "REFUSED refused an input from 'upstream' on stream 'Word': field 'word': NaN has no JSON form",
            "fail nan",
            "send 1 [a]");
  }

  @Test
  void aSecondAckIsOnlyAWarning() {
    start(Form.CLASSIC);
    offer("a");
    assertThat(hear(Reply.fail(1), Reply.ack(1)))
        .containsExactly(
            "fail a", "warn ignored an ack of input 1, which was already acked or failed");
  }

  @Test
  void aChildCannotClaimMoreThanItWasGiven() {
    start(Form.BATCHED);
    assertThat(hear(worked(1)))
        .containsExactly("broken: it claims to have worked through 1 inputs, but had 0");
  }

  @Test
  void theSyncThatPystormSendsAfterAnErrorMarksNothing() {
    start(Form.CLASSIC);
    offer("a");
    hear(new ErrorReport("oops"), SYNC, Reply.fail(1));
    assertThat(bolt.status().inFlight()).isEqualTo(1);
    hear(SYNC);
    assertThat(bolt.status().inFlight()).isZero();
  }

  @Test
  void aRealSyncAfterAnErrorIsMadeUpFor() {
    start(Form.CLASSIC);
    offer("a");
    hear(Reply.ack(1), new ErrorReport("oops"), SYNC);
    assertThat(after(SECOND)).containsExactly("heartbeat");
    hear(SYNC);
    assertThat(bolt.status().inFlight()).isZero();
    assertThat(bolt.deadline()).isEqualTo(Conversation.NEVER);
  }

  @Test
  void progressPutsOffTheDeadlineAndSoDoesABusyHost() {
    start(Form.BATCHED);
    offer("a", "b");
    now += 29 * SECOND;
    hear(worked(1));
    assertThat(bolt.deadline()).isEqualTo(now + 30 * SECOND);
    bolt.hostWasBusy(now, now + 60 * SECOND);
    assertThat(bolt.deadline()).isEqualTo(now + 90 * SECOND);
    assertThat(bolt.silence()).contains("no progress for 30 s", "work through 1 input");
  }

  @Test
  void anIdleChildIsAskedForASignOfLife() {
    start(Form.BATCHED);
    assertThat(bolt.deadline()).isEqualTo(Conversation.NEVER);
    assertThat(after(wakeAt - now)).containsExactly("heartbeat");
    assertThat(bolt.deadline()).isEqualTo(now + 30 * SECOND);
  }

  @Test
  void anInputIsFailedOnlyWhenItCrashesAChildThatHadNoOther() {
    start(Form.BATCHED);
    offer("a", "poison", "c");
    assertThat(restart()).containsExactly("send 3 [a]");
    assertThat(hear(Reply.ack(3), worked(1))).containsExactly("ack a", "send 4 [poison]");
    assertThat(restart()).containsExactly("send 5 [poison]");
    assertThat(restart()).containsExactly("fail poison", "send 6 [c]");
  }

  @Test
  void aTickThatCrashesTheChildByItselfGetsNoInputBlamed() {
    tick = 60 * SECOND;
    start(Form.CLASSIC);
    offer("a");
    hear(SYNC);
    restart();
    hear(worked(1));
    assertThat(restart()).containsExactly("tick");
    assertThat(restart()).containsExactly("tick");
  }

  @Test
  void anUntrackedInputThatWasWorkedThroughIsNotFedAgain() {
    start(Form.BATCHED);
    offerUntracked("a", "b");
    hear(worked(1));
    assertThat(restart()).containsExactly("send 3 [b]");
  }

  @Test
  void aBoltThatEmitsForUntrackedInputsAndNeverAcksIsNotWaitedFor() {
    start(Form.BATCHED);
    offerUntracked("a");
    hear(worked(1));
    assertThat(bolt.status().held()).as("it may be gathering a batch").isEqualTo(1);
    offerUntracked("b");
    hear(worked(1, emit("x", null, false, 2L)));
    assertThat(bolt.status().held()).isZero();
  }

  @Test
  void aFlushIsInFlightUntilItsSync() {
    start(Form.BATCHED);
    bolt.flush();
    assertThat(after(0)).containsExactly("flush");
    assertThat(bolt.status().inFlight()).isEqualTo(1);
    hear(SYNC);
    assertThat(bolt.status().inFlight()).isZero();
  }

  @Test
  void heldInputsAreBoundedInBytes() {
    maxHeldBytes = 3 << 20;
    start(Form.BATCHED);
    for (String name : List.of("a", "b")) {
      bolt.offer(new Word(new InputTuple(UPSTREAM, 1, List.of("x".repeat(2 << 20))), name, true));
    }
    after(0);
    assertThat(hear(worked(2))).hasSize(2).startsWith("fail a").last().asString().contains("3 MiB");
  }

  @Test
  void errorsHoldNoValuesUnlessAsked() {
    showValues = false;
    start(Form.CLASSIC);
    offer("a");
    assertThat(
            hear(
                Reply.of(emit(4111L, null, false, 1L)),
                new ErrorReport(
                    "Python KeyError raised while processing Tuple Tuple(values=(4111,))\nKeyError")))
        .hasSize(3)
        .noneMatch(line -> line.contains("4111"));
  }

  @Test
  void restartsBackOffWhileChildrenFailToStart() {
    create();
    List<Long> pauses = new ArrayList<>();
    for (int i = 0; i < 11; i++) {
      bolt.childStarted(now, Map.of());
      Conversation.Loss loss = bolt.childLost(now);
      assertThat(loss.kind()).isEqualTo(Fault.Kind.START);
      pauses.add((loss.restartAt() - now) / MILLISECOND);
    }
    assertThat(pauses)
        .containsExactly(0L, 50L, 100L, 200L, 400L, 800L, 1600L, 3200L, 6400L, 10_000L, 10_000L);
  }

  @Test
  void pastTheLimitTheOldestHeldInputIsFailed() {
    maxHeld = 1;
    start(Form.BATCHED);
    offer("a", "b");
    assertThat(hear(worked(2)))
        .hasSize(2)
        .startsWith("fail a")
        .last()
        .asString()
        .contains("conch.max.held");
    assertThat(hear(Reply.ack(1), Reply.ack(2))).containsExactly("ack b");
  }

  @Test
  void untrackedInputsThatAreNeverAckedAreForgotten() {
    maxHeld = Integer.MAX_VALUE;
    start(Form.BATCHED);
    for (int i = 0; i < 70_000; i++) {
      bolt.offer(new Word(new InputTuple(UPSTREAM, 1, List.of("a")), "a", false));
      after(0);
      hear(worked(1));
    }
    assertThat(bolt.status().held()).isEqualTo(1 << 16);
    assertThat(hear(Reply.of(emit("late", null, false, 1L))))
        .containsExactly("emit words [late] []");
  }

  @Test
  void aBacklogHasItsTimeoutsResetAndDrawsInStormsQueue() {
    messageTimeout = 30 * SECOND;
    start(Form.BATCHED);
    int usual = bolt.capacity();
    offer("a", "b", "c");
    assertThat(after(5 * SECOND)).isEmpty();
    hear(Reply.ack(1), worked(1));
    assertThat(after(5 * SECOND)).containsExactly("reset b", "reset c");
    assertThat(bolt.capacity()).isGreaterThan(usual + 32_768);
    hear(worked(2));
    after(5 * SECOND);
    assertThat(bolt.capacity()).isEqualTo(usual);
  }

  @Test
  void aFullWindowDrawsInStormsQueueEvenIfNoInputWaitsLongInTheHost() {
    messageTimeout = 30 * SECOND;
    window = 2;
    start(Form.BATCHED);
    offer("a", "b", "c");
    assertThat(after(5 * SECOND)).contains("reset c");
    assertThat(bolt.capacity()).isGreaterThan(32_768);
  }

  private void offerUntracked(String... words) {
    for (String word : words) {
      bolt.offer(new Word(new InputTuple(UPSTREAM, 1, List.of(word)), word, false));
    }
    after(0);
  }

  private void create() {
    bolt = new BoltConversation(handshake(UPSTREAM, TICKS), settings(), null, (stream, task) -> {});
    conversation = bolt;
  }

  private void start(Form form) {
    create();
    bolt.childStarted(now, Map.of());
    hear(new Pid(1, form), SYNC);
  }

  private List<String> restart() {
    assertThat(bolt.childLost(now).kind()).isEqualTo(Fault.Kind.CRASH);
    bolt.childStarted(now, Map.of());
    return hear(new Pid(1, Form.BATCHED), SYNC).stream()
        .filter(line -> !line.startsWith("h"))
        .toList();
  }

  private List<String> offer(String... words) {
    for (String word : words) {
      bolt.offer(Word.of(word));
    }
    return after(0);
  }

  @Override
  public List<Integer> emit(Effect.Output output) {
    if (output.emit().values().contains("throw")) {
      throw new IllegalArgumentException("Storm says no");
    }
    said.add("emit " + output.stream() + " " + output.emit().values() + " " + output.anchors());
    return List.of(9);
  }

  @Override
  public void ack(Input input) {
    said.add("ack " + input);
  }

  @Override
  public void fail(Input input, String error) {
    said.add("fail " + input);
  }

  @Override
  public void resetTimeout(Input input) {
    said.add("reset " + input);
  }
}
