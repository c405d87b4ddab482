package dev.conch.process;

import dev.conch.streams.ValueException;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.Ids;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Source;
import dev.conch.wire.ToChild;
import dev.conch.wire.Weigher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conversation with a bolt. {@code T} is the caller's own handle for an input. */
public final class BoltConversation<T> extends Conversation {
  /** Batches stay well under the frame limit, and so do the replies of a bolt that relays them. */
  private static final long MAX_BATCH_WEIGHT = 1 << 20;

  /** How many children a stateful bolt's tick may be lost with before it is dropped. */
  public static final int TICK_ATTEMPTS = 3;

  private final BoltOutput<T> output;
  private final BoltEmits<T> emits;
  private final Ticks ticks;
  private final long maxBatchWeight;
  private final Deque<Input<T>> waiting = new ArrayDeque<>();

  private final Suspects<T> suspects;
  private final @Nullable BoltState<T> state;
  private final TimeoutReview timeouts;

  private HeldInputs<T> held = new HeldInputs<>();
  private Heartbeats heartbeats = new Heartbeats();
  private Window<T> window;

  private long nextInputId = 1;
  private long nextSystemId = -1;
  private long lastTickPosition;
  private long lastHeartbeatAt;
  private @Nullable Input<T> lastTick;
  private boolean restoring;
  private boolean headway;

  public BoltConversation(
      ToChild.Handshake handshake, Settings settings, Effects effects, BoltOutput<T> output) {
    this(handshake, settings, effects, output, null);
  }

  /** {@code keeping} is given exactly if the handshake offers state. */
  public BoltConversation(
      ToChild.Handshake handshake,
      Settings settings,
      Effects effects,
      BoltOutput<T> output,
      @Nullable StateSettings keeping) {
    super(handshake, settings, effects);
    this.state =
        keeping == null
            ? null
            : new BoltState<>(keeping, handshake.offer().limits(), effects, output);
    this.suspects = new Suspects<>(keeping != null);
    List<Source> inputs = handshake.offer().inputs();
    this.output = output;
    this.emits = new BoltEmits<>(this, output, this::describeUnheld);
    this.timeouts = new TimeoutReview(settings.messageTimeout());
    this.ticks = new Ticks(inputs.get(inputs.size() - 1), settings.tick());
    this.maxBatchWeight =
        Math.min(MAX_BATCH_WEIGHT, handshake.offer().limits().maxFrameBytes() / 2);
    this.window = newWindow();
  }

  /**
   * Takes an input, or one of Storm's ticks. The caller keeps the backlog within {@link #capacity}.
   */
  public void offer(Input<T> input) {
    waiting.add(input);
  }

  /**
   * How many inputs may be in flight: the window, and as many again to make the next batches from.
   * With a store, there are also those of the write in flight and of the next.
   */
  public int capacity() {
    return (state != null && state.hasStore() ? 6 : 2) * settings.window(form())
        + timeouts.overflow();
  }

  /** Whether a new input would be sent at once. */
  public boolean hasRoom() {
    return isReady() && !isStalled() && !suspects.inTrial() && window.room(Integer.MAX_VALUE) > 0;
  }

  public void stopTicks() {
    ticks.stop();
  }

  /** For a task that is closing: moves its last writes on, and returns whether any are left. */
  public boolean drainStore() {
    if (state == null) {
      return false;
    }
    state.advance(lastProgress(), false);
    return state.unstored() > 0 && !state.isReplaced();
  }

  private boolean isStalled() {
    return state != null && state.isStalled();
  }

  private boolean isLoading() {
    return state != null && !state.isLoaded();
  }

  private long unworked() {
    return (long) waiting.size() + suspects.size() + window.unworked();
  }

  @Override
  public ChildStatus status() {
    return new ChildStatus(
        isLoading() ? "its state from the store" : waitingFor(),
        unworked() + (state == null ? 0 : state.unstored()),
        held.undecided(),
        false);
  }

  @Override
  void greeted(long now) {
    window = newWindow();
    restoring = state != null;
    if (!restoring) {
      heartbeat(now);
    }
  }

  /** Sends the state as fast as the child reads it, so that no second copy piles up. */
  private long restore(BoltState<T> kept, long now) {
    if (isLoading()) {
      restartStartClock(now);
      return now + SECOND;
    } else if (effects.isCongested()) {
      return now + MILLISECOND;
    }
    String part = kept.nextPart();
    if (part == null) {
      restoring = false;
      heartbeat(now);
    } else {
      send(new ToChild.State(part));
    }
    return now;
  }

  @Override
  void synced(boolean afterError, long now) {
    if (!isReady() && !afterError && !restoring) {
      becomeReady();
      ticks.start(now);
    }
    window.workedUpTo(heartbeats.answered(afterError), now, held::workedThrough);
  }

  @Override
  void replied(FromChild.Reply reply, long now)
      throws BrokenFrameException, RefusedCommitException {
    if (restoring) {
      throw new BrokenFrameException("it sent a reply before it had all of its state");
    }
    List<FromChild.Reply> replies = state == null ? List.of(reply) : state.gather(reply, emitCheck);
    long worked = 0;
    for (FromChild.Reply part : replies) {
      worked += part.worked();
      if (part.worked() < 0 || worked > window.unworked()) {
        throw new BrokenFrameException(
            "it claims to have worked through " + worked + " inputs, but had " + window.unworked());
      }
    }
    if (state == null) {
      reply.emits().forEach(emit -> emits.pass(emit, held));
    } else if (!replies.isEmpty()) {
      commit(state, replies);
    }
    for (FromChild.Reply part : replies) {
      part.applied().forEach(held::markApplied);
      part.fails().forEach(id -> settle(id, false, now));
      part.acks().forEach(id -> settle(id, true, now));
    }
    window.workedUpTo(window.worked() + worked, now, held::workedThrough);
  }

  /** Makes a commit's changes and emits, once it is clear that all of them can be made. */
  private void commit(BoltState<T> kept, List<FromChild.Reply> replies)
      throws BrokenFrameException, RefusedCommitException {
    List<BoltEmits.Checked<T>> checked = new ArrayList<>();
    for (FromChild.Reply reply : replies) {
      for (Emit emit : reply.emits()) {
        checked.add(emits.require(emit, held));
      }
    }
    try {
      kept.change(replies);
    } catch (ValueException e) {
      throw new RefusedCommitException(String.valueOf(e.getMessage()));
    }
    checked.forEach(emit -> emits.pass(emit, held));
  }

  private void settle(long id, boolean acked, long now) {
    Input<T> input = held.remove(id);
    if (input == null) {
      if (!held.excuses(id)) {
        effects.warn("ignored " + (acked ? "an ack" : "a fail") + " of " + describeUnheld(id));
      }
      return;
    }
    if (heartbeats.inDoubt()) {
      window.workedUpTo(heartbeats.reached(id), now, held::workedThrough);
    }
    if (input.refused) {
      return;
    } else if (acked) {
      ack(input);
    } else {
      output.fail(input.handle);
    }
  }

  private void ack(Input<T> input) {
    if (state == null) {
      output.ack(input.handle);
    } else {
      state.ack(input);
    }
  }

  private String describeUnheld(long id) {
    return id == Ids.UNKNOWN || id >= nextInputId
        ? "an id that the host never sent"
        : "input " + id + ", which was already acked or failed";
  }

  @Override
  long advance(long now) {
    long wakeAt = reviewBacklog(now);
    if (state != null) {
      wakeAt = Math.min(wakeAt, state.advance(now, isReady() && unworked() > 0));
      if (restoring) {
        return Math.min(wakeAt, restore(state, now));
      }
    }
    if (!isReady()) {
      return heartbeats.inDoubt() ? Math.min(wakeAt, keepAlive(now)) : wakeAt;
    } else if (isStalled()) {
      return Math.min(wakeAt, keepAlive(now));
    }
    // Ticks do not pile up behind a slow child: the next waits until the last is worked through.
    if (lastTickPosition <= window.worked()) {
      if (ticks.dueAt() <= now) {
        ticks.advance(now);
        tick(null, now);
      } else {
        wakeAt = Math.min(wakeAt, ticks.dueAt());
      }
    }
    if (trySuspects(now)) {
      wakeAt = window.unworked() == 0 ? Math.min(wakeAt, suspects.trialEndsAt()) : wakeAt;
    } else {
      sendWaiting(now);
    }
    refuseExcess();
    return Math.min(wakeAt, keepAlive(now));
  }

  private void sendWaiting(long now) {
    for (int room = window.room(waiting.size()); room > 0; room = window.room(waiting.size())) {
      if (ticks.matches(waiting.element().tuple)) {
        tick(waiting.remove(), now);
        continue;
      }
      List<Input<T>> batch = nextBatch(room);
      if (!batch.isEmpty()) {
        sendInputs(batch, now);
      }
    }
  }

  /** Takes inputs up to the next tick, and fails those that the child could not read. */
  private List<Input<T>> nextBatch(int room) {
    Weigher weigher = weigher(form());
    List<Input<T>> batch = new ArrayList<>(room);
    long weight = 0;
    while (batch.size() < room && !waiting.isEmpty() && !ticks.matches(waiting.element().tuple)) {
      Input<T> input = waiting.element();
      Source source = input.tuple.source();
      try {
        input.weight = weigher.weigh(source.stream(), input.tuple.values());
        weight += input.weight;
        if (weight > maxBatchWeight && !batch.isEmpty()) {
          break;
        }
        batch.add(input);
      } catch (ValueException e) {
        effects.report(
            ChildFault.Kind.REFUSED,
            "refused an input from '"
                + source.component()
                + "' on stream '"
                + source.stream().name()
                + "': "
                + e.getMessage());
        output.fail(input.handle);
      }
      waiting.remove();
    }
    return batch;
  }

  /** Feeds the suspects one at a time, and returns whether one is still on trial. */
  private boolean trySuspects(long now) {
    if (suspects.inTrial() && window.unworked() > 0) {
      return true;
    }
    if (suspects.mayCrashLater(held)) {
      if (ticks.expected() && suspects.takeTick()) {
        tick(null, now);
        return true;
      } else if (!ticks.expected() && now < suspects.trialEndsAt()) {
        return true;
      }
    }
    Input<T> next = suspects.next(waiting, now);
    if (next != null) {
      sendInputs(List.of(next), now);
    }
    return next != null;
  }

  private void sendInputs(List<Input<T>> inputs, long now) {
    long firstId = nextInputId;
    List<InputTuple> tuples = new ArrayList<>(inputs.size());
    for (Input<T> input : inputs) {
      input.id = nextInputId++;
      held.add(input);
      tuples.add(input.tuple);
    }
    noteWorkGiven();
    sendBatch(new ToChild.Batch(firstId, tuples), inputs, now);
  }

  private void tick(@Nullable Input<T> offered, long now) {
    InputTuple fromStorm = offered == null ? null : offered.tuple;
    lastTick = offered;
    sendBatch(
        new ToChild.Batch(nextSystemId--, List.of(ticks.tuple(fromStorm, form()))), List.of(), now);
    lastTickPosition = window.sent();
  }

  private void sendBatch(ToChild.Batch batch, List<Input<T>> inputs, long now) {
    if (owed() == null) {
      restartClock(now);
    }
    send(batch);
    window.add(inputs, now);
    if (form() != Form.BATCHED) {
      heartbeat(now);
    }
  }

  /**
   * Asks an idle child for a sign of life once a second, so that a hang is found before work comes.
   */
  private long keepAlive(long now) {
    if (owed() != null && !heartbeats.inDoubt()) {
      return NEVER;
    }
    long dueAt = Math.max(lastHeartbeatAt, lastProgress()) + SECOND;
    if (now < dueAt) {
      return dueAt;
    }
    if (owed() == null) {
      restartClock(now);
    }
    heartbeat(now);
    return now + SECOND;
  }

  private void heartbeat(long now) {
    send(new ToChild.Heartbeat(nextSystemId--));
    heartbeats.add(window.sent(), nextInputId);
    lastHeartbeatAt = now;
  }

  private void refuseExcess() {
    int excess = held.size() - window.unworked() - settings.maxHeld();
    int failed = 0;
    for (; excess > 0; excess--) {
      Input<T> oldest = held.oldest();
      held.forget(oldest);
      if (oldest.applied && !oldest.refused) {
        ack(oldest);
      } else if (oldest.tracked && !oldest.refused) {
        output.fail(oldest.handle);
        failed++;
      }
    }
    if (failed > 0) {
      effects.report(
          ChildFault.Kind.REFUSED,
          "the child holds more than "
              + settings.maxHeld()
              + " inputs that it has neither acked nor failed (conch.max.held); failed the oldest "
              + failed);
    }
  }

  private long reviewBacklog(long now) {
    if (now >= timeouts.dueAt()) {
      timeouts
          .review(backlog(), settings.window(form()), nextInputId, now)
          .forEach(input -> output.resetTimeout(input.handle));
    }
    return timeouts.dueAt();
  }

  /** The inputs that wait through no fault of their own. */
  private Stream<Input<T>> backlog() {
    if (state != null && state.isReplaced()) {
      return Stream.empty();
    }
    Stream<Input<T>> unstored = state == null ? Stream.empty() : state.waitingAcks();
    if (!isPromising() && !isStalled()) {
      return unstored;
    }
    // A stalled child gets no ticks, so it cannot let go of what it holds.
    Stream<Input<T>> given = isStalled() ? held.undecidedInputs().stream() : window.inputs();
    return Stream.of(unstored, given, suspects.inputs(), waiting.stream()).flatMap(part -> part);
  }

  @Override
  boolean madeHeadway() {
    return headway;
  }

  @Override
  @Nullable String owed() {
    if (restoring) {
      return isLoading() ? null : "it to read its state";
    } else if (window.unworked() > 0) {
      return "it to work through "
          + window.unworked()
          + (window.unworked() == 1 ? " input" : " inputs");
    }
    return heartbeats.isEmpty() ? null : "an answer to a heartbeat";
  }

  @Override
  @Nullable String forgetChild() {
    List<Input<T>> lost = held.undecidedInputs();
    if (state != null) {
      state.forgetChild();
      restoring = false;
      lost.stream().filter(input -> input.applied).forEach(this::ack);
      lost = lost.stream().filter(input -> !input.applied).toList();
      // A run's last tick does not come again by itself.
      if (lastTick != null
          && lastTickPosition > window.worked()
          && ++lastTick.crashes < TICK_ATTEMPTS) {
        waiting.addFirst(lastTick);
      }
    }
    Input<T> culprit = suspects.accuse(lost);
    headway = state != null && !lost.isEmpty() && window.worked() > 0 && suspects.noneAccused();
    held = new HeldInputs<>();
    heartbeats = new Heartbeats();
    window = newWindow();
    lastTickPosition = 0;
    if (culprit == null) {
      return null;
    }
    output.fail(culprit.handle);
    return "failed the input from '"
        + culprit.tuple.source().component()
        + "' that it was given alone";
  }

  private Window<T> newWindow() {
    return new Window<>(settings.window(form()), form(), effects);
  }
}
