package dev.conch.component.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.conch.component.internal.state.State;
import dev.conch.wire.ChildCodec;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.Ids;
import dev.conch.wire.Offer;
import dev.conch.wire.internal.StateText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what the component says, from any thread, into frames within the host's limit. Its own
 * thread sends what a slow call or an idle loop would leave waiting.
 */
final class Outbox {
  private static final long FLUSH_MILLIS = 2;

  /** The timer keeps going through short pauses, so that a busy loop never has to wake it. */
  private static final int IDLE_ROUNDS = 25;

  /**
   * A commit repeats each changed value whole. The next waits this many times as long as it took.
   */
  private static final int REST_PER_COMMIT = 10;

  private static final int FLUSH_BYTES = 1 << 16;
  private static final int MAX_REPLY_WEIGHT = 1 << 20;

  /** At most what a reply takes in JSON beside its emits and ids, and what one range takes. */
  private static final int REPLY_WEIGHT = 224;

  private static final int ID_WEIGHT = 32;

  /** Null unless the host offered state. */
  final @Nullable State state;

  /** That of the thread which reads the host's messages. */
  final Slot loop;

  @SuppressWarnings("ThreadLocalUsage") // The threads end with the component.
  private final ThreadLocal<Slot> pooled = new ThreadLocal<>();

  /** Null unless handlers overlap. */
  private final @Nullable InputOrder order;

  private final boolean units;
  private final long maxHeldBytes;
  private final OutputStream out;
  private final ChildCodec codec;
  private final Form form;
  private final int maxFrameBytes;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final List<Emit> emits = new ArrayList<>();
  private final List<Object> acks = new ArrayList<>();
  private final List<Object> fails = new ArrayList<>();
  private final List<Object> applied = new ArrayList<>();
  private final StateText.Writer changes = new StateText.Writer();
  private boolean withinWhole;
  private boolean withinUnit;
  private boolean commitOwed;
  private int worked;
  private boolean finished;
  private long weight;
  private volatile long restUntil = System.nanoTime();
  private boolean active;
  private boolean timerAsleep;
  private boolean exiting;
  private volatile boolean closed;

  Outbox(
      OutputStream out,
      ChildCodec codec,
      Form form,
      Offer offer,
      long maxHeldBytes,
      boolean concurrent) {
    this.out = out;
    this.codec = codec;
    this.form = form;
    this.maxFrameBytes = offer.limits().maxFrameBytes();
    this.state =
        offer.state() == null || form != Form.BATCHED ? null : new State(offer, this, concurrent);
    this.order = concurrent ? new InputOrder() : null;
    this.units = offer.units() && state == null && form == Form.BATCHED;
    this.maxHeldBytes = maxHeldBytes;
    this.loop = newSlot();
  }

  private Slot newSlot() {
    return new Slot(
        state == null ? null : new Transaction(this, state, maxHeldBytes),
        units ? new Unit(this) : null);
  }

  /** This thread will run handlers beside others. */
  void addSlot() {
    pooled.set(newSlot());
  }

  /** This thread's slot. A thread of the component's own gets the loop's. */
  Slot slot() {
    Slot own = order == null ? null : pooled.get();
    return own == null ? loop : own;
  }

  void startTimer(Thread.UncaughtExceptionHandler onCrash) {
    Thread timer = new Thread(this::flushRegularly, "conch-flush");
    timer.setDaemon(true);
    timer.setUncaughtExceptionHandler(onCrash);
    timer.start();
  }

  /** A message that may overtake the emits and acks that are being gathered. */
  synchronized void send(FromChild message) {
    codec.encode(message, form, bytes);
    if (exiting) {
      flush();
    } else if (bytes.size() >= FLUSH_BYTES) {
      flushUnlessResting();
    }
    touch();
  }

  /** At most how many bytes an emit takes, given the weight of its values. */
  static long weigh(Emit emit, long valuesWeight) {
    return valuesWeight
        + 6L * emit.stream().length()
        + (long) ID_WEIGHT * (emit.anchors().size() + 1);
  }

  /** A weight is only an upper bound, so an emit that may be too large is written to see. */
  boolean fits(Emit emit, long emitWeight) {
    if (emitWeight + REPLY_WEIGHT <= maxFrameBytes) {
      return true;
    }
    ByteArrayOutputStream trial = new ByteArrayOutputStream();
    codec.encode(
        new FromChild.Reply(
            List.of(emit), Ids.NONE, Ids.NONE, 0, false, null, Ids.NONE, state != null),
        form,
        trial);
    return trial.size() <= maxFrameBytes;
  }

  synchronized void emit(Emit emit, long emitWeight) {
    Slot slot = slot();
    if (slot.transaction != null && slot.transaction.isOpen()) {
      slot.transaction.emit(emit, emitWeight);
    } else if (slot.unit != null && slot.unit.hold(emit, emitWeight)) {
      // A reply, even an empty one, tells the host that a slow handler is not hung.
      makeRoom(1);
    } else if (form == Form.BATCHED) {
      makeRoom(emitWeight);
      emits.add(emit);
      if (exiting) {
        flush();
      }
    } else {
      send(FromChild.Reply.of(emit));
    }
  }

  /** Only a tuple's first ack or fail counts: Storm's own host dies on a second. */
  synchronized void settle(ReceivedTuple tuple, boolean acked) {
    if (tuple.settled) {
      return;
    }
    tuple.settled = true;
    Slot slot = slot();
    if (slot.transaction != null && slot.transaction.isOpen()) {
      slot.transaction.settle(tuple, acked);
    } else if (slot.unit == null || !slot.unit.hold(tuple, acked)) {
      verdict(tuple, acked);
    }
  }

  synchronized void verdict(ReceivedTuple tuple, boolean acked) {
    if (tuple.pins > 0) {
      tuple.waitingVerdict = acked;
    } else if (form != Form.BATCHED) {
      send(acked ? FromChild.Reply.ack(tuple.id) : FromChild.Reply.fail(tuple.id));
    } else if (!tuple.isTick()) {
      makeRoom(ID_WEIGHT);
      (acked && !tuple.undone ? acks : fails).add(tuple.id);
    }
  }

  /** A handler changed the state, and its input is still held. */
  synchronized void applied(ReceivedTuple tuple) {
    makeRoom(ID_WEIGHT);
    applied.add(tuple.id);
  }

  /** No reply commits until {@link #endWhole}. The caller holds the lock from one to the other. */
  synchronized void beginWhole() {
    withinWhole = true;
  }

  synchronized void endWhole() {
    withinWhole = false;
    touch();
    if (commitOwed) {
      flush();
    }
  }

  /** Ends a stateless handler, whose unit, verdict and {@code worked} share a reply. */
  synchronized void endHandler(ReceivedTuple input, boolean returned, boolean settles) {
    Unit unit = slot().unit;
    if (unit != null) {
      withinUnit = true;
      unit.end(returned);
    }
    // Storm's own host keeps every tick until it is acked.
    if (settles || input.isTick()) {
      settle(input, returned || input.isTick());
    }
    worked(input);
    withinUnit = false;
  }

  /** With handlers that overlap, an input takes its place in the order before its own starts. */
  synchronized void expect(ReceivedTuple input) {
    requireNonNull(order).add(input);
  }

  /** An input's handler has ended, and all that it said is in the outbox. */
  synchronized void worked(ReceivedTuple input) {
    if (order == null) {
      countWorked(1);
      return;
    }
    Set<ReceivedTuple> pinned = slot().pinned;
    for (ReceivedTuple tuple : pinned) {
      if (--tuple.pins == 0 && tuple.waitingVerdict != null) {
        verdict(tuple, tuple.waitingVerdict);
      }
    }
    pinned.clear();
    countWorked(order.end(input));
  }

  private void countWorked(int more) {
    if (form == Form.BATCHED) {
      makeRoom(0);
      worked += more;
    }
  }

  /** Ends a spout's command. */
  synchronized void endCommand(boolean spoutFinished) {
    if (form == Form.BATCHED) {
      countWorked(1);
      finished = spoutFinished;
    } else {
      if (spoutFinished && form == Form.EXTENDED) {
        send(FromChild.Reply.finish());
      }
      send(new FromChild.Sync());
    }
    flush();
  }

  /** Answers a heartbeat, as soon as the handlers of all inputs before it have ended. */
  synchronized void heartbeat() {
    if (order == null) {
      sync();
    } else {
      order.addHeartbeat();
      afterHandler(false);
    }
  }

  /** Sends the syncs that waited for an overlapping handler, and the rest if its thread is idle. */
  synchronized void afterHandler(boolean idle) {
    while (requireNonNull(order).takeHeartbeat()) {
      sync();
    }
    if (idle) {
      flushUnlessResting();
    }
  }

  private void sync() {
    sealReply();
    send(new FromChild.Sync());
    flush();
  }

  /** Whether a commit should wait while there is other work, because the last one was costly. */
  boolean isResting() {
    return state != null && restUntil - System.nanoTime() > 0;
  }

  synchronized void flush() {
    sealReply();
    write();
  }

  /** Logs and errors leave in any case. */
  private void flushUnlessResting() {
    if (!isResting()) {
      sealReply();
    }
    write();
  }

  private void write() {
    try {
      if (bytes.size() > 0 && !closed) {
        bytes.writeTo(out);
        out.flush();
      }
    } catch (IOException e) {
      // The host has gone, and there is nobody to tell.
      closed = true;
    }
    bytes.reset();
  }

  synchronized void flushFromNowOn() {
    exiting = true;
    flush();
  }

  synchronized void close() {
    flush();
    closed = true;
    notifyAll();
  }

  boolean isClosed() {
    return closed;
  }

  private void makeRoom(long more) {
    int most = withinUnit ? maxFrameBytes : Math.min(maxFrameBytes, MAX_REPLY_WEIGHT);
    if (weight + more + REPLY_WEIGHT > most) {
      flush();
    }
    weight += more;
    touch();
  }

  private void sealReply() {
    if (state != null && !withinWhole && state.hasUnsent()) {
      long start = System.nanoTime();
      state.drain(this::addChange);
      long end = System.nanoTime();
      restUntil = end + REST_PER_COMMIT * (end - start);
    }
    if (weight > 0 || worked > 0 || (commitOwed && !withinWhole)) {
      writeReply(state != null && !withinWhole);
    }
  }

  private void addChange(String key, @Nullable String value) {
    long more = State.framedBytes(key) + (value == null ? 0 : State.framedBytes(value));
    if (weight > 0 && weight + more + REPLY_WEIGHT > maxFrameBytes) {
      writeReply(false);
    }
    weight += more;
    changes.add(key, value);
  }

  private void writeReply(boolean commit) {
    String text = changes.isEmpty() ? null : changes.take();
    codec.encode(
        new FromChild.Reply(
            emits, Ids.of(acks), Ids.of(fails), worked, finished, text, Ids.of(applied), commit),
        form,
        bytes);
    emits.clear();
    acks.clear();
    fails.clear();
    applied.clear();
    worked = 0;
    finished = false;
    weight = 0;
    commitOwed = state != null && !commit;
  }

  private void touch() {
    active = true;
    if (timerAsleep) {
      timerAsleep = false;
      notifyAll();
    }
  }

  private synchronized void flushRegularly() {
    try {
      for (int idle = 0; !closed; idle = active ? 0 : idle + 1) {
        active = isResting();
        flushUnlessResting();
        timerAsleep = !active && idle >= IDLE_ROUNDS;
        while (timerAsleep && !closed) {
          wait();
        }
        wait(FLUSH_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
