package dev.conch.storm.internal.conversation;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import dev.conch.storm.internal.state.StateSettings;
import dev.conch.storm.internal.state.StoreWrites;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.ToChild;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conversation with a bolt. Inputs wait here, go to the child through its {@link Pipeline}, and
 * end by its {@link Verdicts}. {@link BoltState} decides when a reply takes effect, and after a
 * crash the {@link CrashTracer} decides what is sent.
 */
public final class BoltConversation extends Conversation {
  /** How many children a stateful bolt's tick may be lost with before it is dropped. */
  public static final int TICK_ATTEMPTS = 3;

  /** The most JSON that one batch of runs may have, but for its last tuple. */
  public static final int MAX_RUN_BYTES = 1 << 19;

  private static final long HEARTBEAT_PATIENCE = SECOND;

  private static final int MIN_FRAME_FOR_RUNS = 16 * MAX_RUN_BYTES;

  final Verdicts verdicts;

  private final Deque<Input> waiting = new ArrayDeque<>();
  private final Postponed postponed = new Postponed();
  private final HeldEmits heldEmits;
  private final BoltEmits emits;
  private final Ticks ticks;
  private final BoltState state;
  private final StoreWrites<Input> store;
  private final CrashTracer tracer;
  private final TimeoutReview timeouts;

  /** The window, and as many again to make batches from; a store's two writes hold more. */
  private final int windowsInFlight;

  private List<InputRun> offeredRuns = List.of();
  private Pipeline child;
  private long greetedAt;
  private long readyAt;
  private boolean headway;
  private boolean flushWanted;
  private boolean isEnding;
  private boolean anyIgnoredHeartbeats;
  private boolean lostNothing;

  /** {@code keeping} is given exactly if the handshake offers state. */
  public BoltConversation(
      ToChild.Handshake handshake,
      ConversationSettings settings,
      @Nullable StateSettings keeping,
      RouteCheck routes) {
    super(handshake, settings);
    List<InputStreamInfo> inputs = handshake.offer().inputs();
    heldEmits = new HeldEmits(effects, settings.bufferBytes(), keeping != null);
    emits = new BoltEmits(this, heldEmits, routes);
    ticks = new Ticks(inputs.get(inputs.size() - 1), settings.tick());
    state =
        keeping == null
            ? new BoltState.None(emits, StoreWrites.none(new StoreEffects(effects, heldEmits)))
            : new CommittedState(this, emits, keeping, new StoreEffects(effects, heldEmits));
    store = state.store();
    verdicts = new Verdicts(this, emits, heldEmits, store, postponed);
    windowsInFlight = store.isLoaded() ? 2 : 6;
    tracer = new CrashTracer(state.isExact(), ticks, waiting);
    // The batched delivery notices a loss by itself, and has no timeouts.
    timeouts = new TimeoutReview(worksInUnits() ? 0 : settings.messageTimeout());
    child = new Pipeline(this, ticks, null);
  }

  private record StoreEffects(Deque<Effect> effects, HeldEmits heldEmits)
      implements StoreWrites.Listener<Input> {
    @Override
    public void stored(Input input) {
      heldEmits.ack(input);
    }

    @Override
    public void report(Fault.Kind kind, String problem) {
      effects.add(new Effect.Report(kind, problem));
    }

    @Override
    public void warn(String problem) {
      effects.add(new Effect.Warn(problem));
    }
  }

  /**
   * Takes an input, or one of Storm's ticks. The caller keeps the backlog within {@link #capacity}.
   */
  public void offer(Input input) {
    waiting.add(input);
  }

  /**
   * Whether packed tuples should wait to be offered as runs. A child that gets a tuple at a time,
   * or frames too small for a run, gains nothing. Nor does one that acks out of order.
   */
  public boolean takesRuns() {
    return (!isReady() || (form() == Form.BATCHED && concurrency() == 1))
        && settings.batching().size() == 0
        && limits().maxFrameBytes() >= MIN_FRAME_FOR_RUNS;
  }

  /** How many of so many waiting tuples may be offered as runs now. */
  public int roomForRuns(long tuples) {
    boolean isNext =
        isReady()
            && waiting.isEmpty()
            && offeredRuns.isEmpty()
            && !flushWanted
            && tracer.size() == 0
            && !tracer.inTrial();
    return isNext ? child.window.room((int) Math.min(tuples, Integer.MAX_VALUE)) : 0;
  }

  /** Takes one batch, of no more than {@link #roomForRuns} tuples and {@link #MAX_RUN_BYTES}. */
  public void offerRuns(List<InputRun> runs) {
    offeredRuns = runs.isEmpty() ? offeredRuns : runs;
  }

  /** Gives every tuple in a run an input of its own. */
  private void unpackRuns() {
    child.unpackRuns();
    for (int i = offeredRuns.size() - 1; i >= 0; i--) {
      InputRun run = offeredRuns.get(i);
      List<? extends Input> inputs = run.unpackLast(run.tuples().rows().size());
      for (int at = inputs.size() - 1; at >= 0; at--) {
        waiting.addFirst(inputs.get(at));
      }
    }
    offeredRuns = List.of();
  }

  /** An emit has gone to these tasks. */
  public void routed(Effect.Output output, List<Integer> tasks) {
    if (output.emit().needTaskIds() && output.tasks() == null) {
      answerTaskIds(tasks);
    }
  }

  void answerTaskIds(List<Integer> tasks) {
    // The answers keep the order of the emits, and those of later emits may be queued already.
    effects.addFirst(new Effect.Send(new ToChild.TaskIds(tasks), form()));
  }

  /** Storm would not take an emit. */
  public void rejected(Effect.Output output, RuntimeException cause) {
    emits.refuse(output.emit(), output.anchors(), cause, child);
    routed(output, List.of());
  }

  int window() {
    int usual = settings.window(form(), worksInUnits());
    int wanted =
        Math.max(Pipeline.INPUTS_PER_HANDLER * concurrency(), 2 * settings.batching().size());
    return settings.window() > 0 ? usual : Math.max(usual, wanted);
  }

  /** Has an input that the bolt asks to retry come out as an {@link Effect.Retry}. */
  public void leaveRetriesToDriver() {
    verdicts.leaveRetriesToDriver();
  }

  /** How many inputs may be in flight. */
  public int capacity() {
    return windowsInFlight * window() + timeouts.overflow();
  }

  /** How many inputs and ticks the child has still to work through. */
  public long backlogSize() {
    return unworked() + postponed.size() + store.unstored();
  }

  /** How much of the child is at work now, from 0 to 1. One that waits for the host is not. */
  public double busyShare() {
    return listening() ? Math.min(1, (double) child.unfinished() / concurrency()) : 0;
  }

  /** Whether the host has to take in Storm's queue, so that the tuples there do not time out. */
  public boolean isOverflowing() {
    return timeouts.overflow() > 0;
  }

  /** Whether a new input would be sent at once. */
  public boolean hasRoom() {
    return isReady()
        && !store.isStalled()
        && !tracer.inTrial()
        && child.window.room(Integer.MAX_VALUE) > 0;
  }

  public void stopTicks() {
    ticks.stop();
    isEnding = true;
  }

  /**
   * Asks the child to process the inputs that it has gathered, and the store to confirm its state.
   */
  public void flush() {
    flushWanted = true;
    store.confirm();
  }

  /** For a task that is closing: moves its last writes on, and returns whether any are left. */
  public boolean drainStore() {
    store.advance(lastProgress(), false);
    return store.unstored() > 0 && !store.isReplaced();
  }

  /**
   * Removes keys from the state, here and in the child. It does nothing and returns false while the
   * child has work, which may be changing them.
   */
  public boolean forget(Supplier<Collection<String>> keys) {
    if (!isReady() || unworked() > 0 || child.isFlushing()) {
      return false;
    }
    state.forget(keys.get());
    return true;
  }

  /** Whether the child has worked through all that it was offered, and its emits are out. */
  public boolean isDrained() {
    return unworked() == 0 && heldEmits.size() == 0;
  }

  /**
   * For a checkpoint: the inputs that a new task would have to be given again, so that it neither
   * loses nor repeats work. Null while the state is ahead of the emits.
   */
  public @Nullable List<Input> unfinished() {
    if (state.isExact() && heldEmits.size() > 0) {
      return null;
    }
    unpackRuns();
    // Nobody says when an untracked input is done with. One with no trace yet may be put off.
    Stream<Input> given =
        child.held.undecidedInputs().stream()
            .filter(input -> !input.applied)
            .filter(
                input ->
                    input.tracked
                        || !input.worked
                        || (!input.emitted && (verdicts.hasAcked() || state.isExact())));
    return Stream.of(
            heldEmits.waitingAcks(), postponed.inputs(), given, tracer.inputs(), waiting.stream())
        .flatMap(part -> part)
        .toList();
  }

  private long unworked() {
    return (long) waiting.size() + offeredRuns.size() + tracer.size() + child.window.unworked();
  }

  @Override
  public TaskStatus status() {
    return new TaskStatus(
        store.isLoaded() ? waitingFor() : "its state from the store",
        unworked()
            + postponed.size()
            + (flushWanted || child.isFlushing() ? 1 : 0)
            + store.unstored()
            + heldEmits.size(),
        child.held.undecided(),
        false,
        store.isAway()
            ? TaskStatus.Outage.STORE
            : postponed.retries.isInLastingOutage() ? TaskStatus.Outage.SERVICE : null,
        null);
  }

  @Override
  void greeted(long now) {
    child = new Pipeline(this, ticks, child);
    greetedAt = now;
    if (phase() != Phase.RESTORING) {
      child.heartbeat(false, now);
    }
  }

  @Override
  void synced(boolean afterError, long now) {
    if (phase() == Phase.FIRST_ANSWER && !afterError) {
      start(now);
    }
    child.ignoresHeartbeats &= afterError;
    workedUpTo(child.synced(afterError), now);
    heldEmits.release(now);
  }

  private void start(long now) {
    becomeReady();
    ticks.start(now);
    readyAt = now;
  }

  /**
   * A classic child that has not answered is still setting up, or ignores heartbeats, as Storm's
   * own host allows. What it does with a few inputs shows which.
   */
  private long awaitFirstAnswer(long now) {
    long dueAt = child.heartbeats.inDoubt() ? child.keepAlive(now) : NEVER;
    if (form() != Form.CLASSIC) {
      return dueAt;
    } else if (now < greetedAt + HEARTBEAT_PATIENCE) {
      return Math.min(dueAt, greetedAt + HEARTBEAT_PATIENCE);
    } else if (anyIgnoredHeartbeats ? !tracer.advance(child, now) : tracer.size() == 0) {
      child.send(waiting, now);
    }
    return dueAt;
  }

  @Override
  void replied(FromChild.Reply reply, long now)
      throws BrokenFrameException, RefusedCommitException {
    if (!isReady() && child.window.sent() > 0 && answersAnInput(reply)) {
      child.ignoresHeartbeats = true;
      anyIgnoredHeartbeats = true;
      start(now);
    }
    List<FromChild.Reply> replies = state.gather(reply);
    long worked = 0;
    for (FromChild.Reply part : replies) {
      worked += part.worked();
      if (part.worked() < 0 || worked > child.window.unworked()) {
        throw new BrokenFrameException(
            "it claims to have worked through "
                + worked
                + " inputs, but had "
                + child.window.unworked());
      }
    }
    if (replies.size() == 1
        && heldEmits.size() == 0
        && child.runs.areOnlyAckedBy(replies.get(0), child.window.worked())) {
      state.apply(replies, child);
      verdicts.ackRuns((int) worked, child, now);
      return;
    } else if (!replies.isEmpty()) {
      child.unpackRuns();
    }
    state.apply(replies, child);
    for (FromChild.Reply part : replies) {
      part.applied().forEach(child.held::markApplied);
      part.fails().forEach(id -> verdicts.settle(id, false, child, now));
      part.acks().forEach(id -> verdicts.settle(id, true, child, now));
    }
    workedUpTo(child.window.worked() + worked, now);
    if (form() == Form.BATCHED && worked > 0 && !reply.fails().isEmpty()) {
      verdicts.causes.clear();
    }
    // No handler is under way in an idle child, so an emit then is from a timer.
    if (state.isExact() || child.window.unworked() == 0) {
      heldEmits.confirm();
    }
    heldEmits.release(now);
  }

  private static boolean answersAnInput(FromChild.Reply reply) {
    return !reply.acks().isEmpty()
        || !reply.fails().isEmpty()
        || reply.emits().stream().anyMatch(emit -> !emit.anchors().isEmpty());
  }

  @Override
  void erred(String error) {
    verdicts.causes.add(error);
  }

  @Override
  void askedToRetry(List<Long> ids, String reason, long now) {
    verdicts.askedToRetry(ids, reason, child, now);
  }

  void workedUpTo(long total, long now) {
    if (total > child.window.worked()) {
      child.unpackRuns();
      heldEmits.confirm();
    }
    child.window.workedUpTo(total, now, input -> verdicts.workedThrough(input, child.held));
  }

  @Override
  public long advance(long now, boolean pipeIsFull) {
    long wakeAt = Math.min(reviewBacklog(now), store.advance(now, isReady() && unworked() > 0));
    long dueAt =
        switch (phase()) {
          case NO_CHILD, HANDSHAKE -> NEVER;
          case RESTORING -> restore(now, pipeIsFull);
          case FIRST_ANSWER -> awaitFirstAnswer(now);
          case READY ->
              child.ignoresHeartbeats
                  ? feedByPipe(now, pipeIsFull)
                  : Math.min(store.isStalled() ? NEVER : feed(now), child.keepAlive(now));
        };
    return Math.min(Math.min(wakeAt, dueAt), heldEmits.release(now));
  }

  /** Sends the state as fast as the child reads it, so that no second copy piles up. */
  private long restore(long now, boolean pipeIsFull) {
    if (!store.isLoaded()) {
      restartStartClock(now);
      return now + SECOND;
    } else if (pipeIsFull) {
      return now + MILLISECOND;
    }
    if (!state.restore()) {
      child.heartbeat(false, now);
    }
    return now;
  }

  /** With no heartbeats to show progress, all that the pipe has taken counts as worked through. */
  private long feedByPipe(long now, boolean pipeIsFull) {
    if (pipeIsFull) {
      return now + MILLISECOND;
    }
    workedUpTo(child.window.sent(), now);
    long wakeAt = feed(now);
    return child.window.unworked() > 0 ? Math.min(wakeAt, now + MILLISECOND) : wakeAt;
  }

  private long feed(long now) {
    if (!offeredRuns.isEmpty()) {
      child.sendRuns(offeredRuns, now);
      offeredRuns = List.of();
    }
    // Ticks do not pile up behind a slow child: the next waits until the last is worked through.
    boolean mayTick = !child.isTicking() && listening();
    if (mayTick && ticks.dueAt() <= now) {
      ticks.advance(now);
      child.tick(null, now);
    }
    long wakeAt = mayTick && !child.isTicking() ? ticks.dueAt() : NEVER;
    wakeAt = Math.min(wakeAt, postponed.advance(waiting, now));
    if (tracer.advance(child, now)) {
      wakeAt = Math.min(wakeAt, tracer.dueAt(child));
    } else {
      if (flushWanted) {
        flushWanted = false;
        child.flush(now);
      }
      wakeAt = Math.min(wakeAt, child.fill(waiting, isEnding, now));
    }
    verdicts.refuseExcess(child);
    return wakeAt;
  }

  private long reviewBacklog(long now) {
    if (now >= timeouts.dueAt()) {
      timeouts
          .review(backlog(), window(), child.inputsEverGiven(), now)
          .forEach(input -> effects.add(new Effect.ResetTimeout(input)));
    }
    return timeouts.dueAt();
  }

  /** The inputs that wait through no fault of their own. */
  private Stream<Input> backlog() {
    if (store.isReplaced()) {
      return Stream.empty();
    }
    Stream<Input> unstored = Stream.concat(store.waitingAcks().stream(), postponed.inputs());
    if (!isHealthy() && !store.isStalled()) {
      return unstored;
    }
    // A stalled child gets no ticks, so it cannot let go of what it holds.
    Stream<Input> given =
        store.isStalled() || tracer.inTrial()
            ? child.held.undecidedInputs().stream()
            : child.window.inputs();
    return Stream.of(unstored, given, tracer.inputs(), waiting.stream()).flatMap(part -> part);
  }

  @Override
  boolean madeHeadway() {
    return headway;
  }

  @Override
  boolean lostNothing() {
    return lostNothing;
  }

  @Override
  boolean isTracing() {
    return tracer.hasNarrowed();
  }

  @Override
  public boolean isAnswered() {
    return !child.ignoresHeartbeats && super.isAnswered();
  }

  @Override
  public boolean losesLateEmits() {
    return true;
  }

  @Override
  @Nullable String owed() {
    if (phase() == Phase.RESTORING) {
      return store.isLoaded() ? "it to read its state" : null;
    }
    return child.owed();
  }

  @Override
  @Nullable String forgetChild(long now) {
    state.forgetChild();
    unpackRuns();
    List<Input> undecided = child.held.undecidedInputs();
    undecided.stream().filter(input -> input.applied).forEach(store::ack);
    List<Input> lost = undecided.stream().filter(isOwedAgain(undecided)).toList();
    heldEmits.childLost(lost);
    verdicts.causes.clear();
    postponed.childLost();
    lostNothing = state.isExact() || worksInUnits();
    if (worksInUnits()) {
      lostNothing &= lost.stream().noneMatch(input -> input.passedOn);
      // What a bolt with no state has gathered for a tick is gone, and so are its untracked inputs.
      lostNothing &=
          state.isExact()
              || (!(verdicts.mayRemember() && ticks.expected())
                  && (verdicts.neverAcks() || lost.size() == undecided.size()));
    }
    // A run's last tick does not come again by itself.
    Input tick = child.unworkedTick();
    if (lostNothing && tick != null && ++tick.crashes < TICK_ATTEMPTS) {
      waiting.addFirst(tick);
    }
    // A child that dies as it sets up has not looked at its inputs.
    boolean hadStarted = isReady() || anyIgnoredHeartbeats;
    for (int i = hadStarted ? -1 : lost.size() - 1; i >= 0; i--) {
      waiting.addFirst(lost.get(i));
    }
    Input culprit = tracer.accuse(hadStarted ? lost : List.of(), child, now - readyAt);
    headway =
        tracer.hasNarrowed()
            || (lostNothing && !lost.isEmpty() && child.window.worked() > 0 && tracer.size() == 0);
    flushWanted |= child.isFlushing();
    child = new Pipeline(this, ticks, child);
    if (culprit == null) {
      return null;
    }
    postponed.retries.forget(culprit);
    effects.add(new Effect.Fail(culprit, "it crashed or hung the child"));
    return "failed the input from '"
        + culprit.tuple.source().component()
        + "' that it was given alone";
  }

  /**
   * Nobody says when an untracked input is done with, so working through it has to count. Only a
   * stateful bolt's commits show for certain that one has left no trace.
   */
  private Predicate<Input> isOwedAgain(List<Input> undecided) {
    if (state.isExact()) {
      return input -> !input.applied && (input.tracked || !input.worked || !input.emitted);
    }
    // A classic child reports its progress late, but its emits show how far it has come.
    long reached =
        undecided.stream()
            .filter(input -> input.emitted && verdicts.neverAcks())
            .mapToLong(input -> input.id)
            .max()
            .orElse(0);
    return input -> input.tracked || (!input.worked && input.id >= reached);
  }
}
