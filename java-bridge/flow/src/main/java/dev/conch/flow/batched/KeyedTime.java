package dev.conch.flow.batched;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.Fault;
import dev.conch.connector.StateStore;
import dev.conch.flow.batched.channel.Element;
import dev.conch.flow.batched.channel.Route;
import dev.conch.flow.batched.channel.Stamps;
import dev.conch.flow.batched.channel.Watermark;
import dev.conch.flow.batched.checkpoint.StoredInputs;
import dev.conch.flow.batched.time.Expiries;
import dev.conch.flow.batched.time.Timers;
import dev.conch.storm.internal.conversation.BoltConversation;
import dev.conch.storm.internal.conversation.Input;
import dev.conch.storm.internal.task.ChildSpec;
import dev.conch.storm.internal.task.TaskState;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Offer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The timers and the expiry of a stateful bolt, by the watermark or, with no event time, the clock.
 */
final class KeyedTime {
  /**
   * The child stands still for a moment whenever keys are forgotten, so that is not done more
   * often.
   */
  private static final long EXPIRY_PAUSE_NANOS = 100_000_000;

  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final long LONGEST_SLEEP_MILLIS = 1000;
  private static final long BUSY_SLEEP_MILLIS = 10;

  private final BatchExchange exchange;
  private final boolean timed;
  private final Timers timers;
  private final @Nullable Expiries expiries;
  private final Consumer<Fault> faults;

  /** By the index of each input that has a key, where its tuples have that. */
  private final Map<Integer, List<Integer>> keyColumns = new HashMap<>();

  private long mayExpireAt;
  private boolean cutShort;

  KeyedTime(
      ChildSpec spec,
      Offer offer,
      Set<String> keys,
      StageSetup setup,
      BatchExchange exchange,
      StateChanges changes) {
    this.exchange = exchange;
    timed = setup.timing().timed();
    faults = setup.connectorContext(() -> {}).faults();
    InputStreamInfo stream = offer.timers().orElseThrow();
    int width = requireNonNull(offer.state()).size();
    keyColumns.put(stream.index(), IntStream.range(0, width).boxed().toList());
    for (StoredInputs.Subscription each : StormRoutes.subscriptions(setup.task(), offer.inputs())) {
      List<Integer> columns =
          each.route() instanceof Route.ByKey byKey ? byKey.columns() : List.of();
      if (columns.size() == width) {
        keyColumns.put(each.input().index(), columns);
      }
    }
    timers =
        new Timers(
            stream,
            TaskState.keys(spec, setup.task())::columnsOf,
            setup.take(StateStore.Table.TIMERS).keySet(),
            changes.to(StateStore.Table.TIMERS));
    Duration ttl = setup.timing().ttl();
    Map<String, String> deadlines = setup.take(StateStore.Table.EXPIRIES);
    if (ttl == null) {
      // They would be out of date, were the bolt given a ttl again.
      deadlines.keySet().forEach(key -> changes.to(StateStore.Table.EXPIRIES).accept(key, null));
    }
    expiries =
        ttl == null
            ? null
            : new Expiries(ttl, keys, deadlines, changes.to(StateStore.Table.EXPIRIES));
  }

  void checkTimer(List<Input> anchors) {
    if (anchors.isEmpty()
        || !anchors.stream()
            .allMatch(anchor -> keyColumns.containsKey(anchor.tuple().source().index()))) {
      throw new IllegalArgumentException(
          "a timer needs a key: set it for an input that is grouped by fields, or for another timer");
    }
  }

  void setTimer(List<Input> anchors, Instant at) {
    boolean ended = handled().supply() == Watermark.Supply.ENDED;
    for (Input anchor : anchors) {
      InputTuple tuple = anchor.tuple();
      List<@Nullable Object> key = new ArrayList<>();
      requireNonNull(keyColumns.get(tuple.source().index()))
          .forEach(column -> key.add(tuple.values().get(column)));
      if (!timers.set(key, at.toEpochMilli(), ended) && !cutShort) {
        cutShort = true;
        faults.accept(
            new Fault(
                Fault.Kind.CUT_SHORT,
                "a key has set more than %,d timers since the input ended, when all are due: let a timer set the next only while its key has state"
                    .formatted(Timers.MOST_PER_KEY_AFTER_THE_END)));
      }
    }
  }

  void changed(Map<String, @Nullable String> commit) {
    if (expiries != null) {
      expiries.changed(commit);
    }
  }

  private Watermark handled() {
    return exchange.receiver.watermarks.handled();
  }

  private long time() {
    return timed ? handled().time() : System.currentTimeMillis();
  }

  /** Timers up to this time are due. */
  long reach() {
    return handled().supply() == Watermark.Supply.ENDED ? Long.MAX_VALUE - 1 : time();
  }

  /** Takes note of what the child has finished. Call it before the next three, and before a cut. */
  void sweep() {
    timers.sweep();
    if (expiries != null) {
      expiries.date(
          timed ? Math.max(time(), exchange.receiver.watermarks.takeNewestHandled()) : time());
    }
  }

  /** Forgets the keys that are due. Returns false if the child must get no work until it can. */
  boolean expire(BoltConversation conversation, long now) {
    if (expiries == null || expiries.next() > expiryTime() || now < mayExpireAt) {
      return true;
    } else if (!conversation.forget(() -> expiries.dueBy(expiryTime()))) {
      return false;
    }
    mayExpireAt = now + EXPIRY_PAUSE_NANOS;
    return true;
  }

  /** A timer finds its key as it was at the timer's time. */
  private long expiryTime() {
    return Math.min(time(), timers.earliest() - 1);
  }

  @Nullable Element pollTimer(long reach) {
    long behind = exchange.sender.watermark().time();
    return timers.poll(reach, at -> timed ? Stamps.at(Math.max(at, behind)) : Stamps.NONE);
  }

  /** The watermark of the bolt's inputs, held back by the timers before it. */
  Watermark holdBack(Watermark inputs) {
    long earliest = timers.earliest();
    if (earliest == Long.MAX_VALUE || earliest > inputs.reach()) {
      return inputs;
    }
    return new Watermark(Math.min(earliest, inputs.time()), Watermark.Supply.ACTIVE);
  }

  boolean hasWork() {
    return timers.next() <= reach() || (expiries != null && expiries.next() <= expiryTime());
  }

  /** When the mere passing of time gives it work. */
  long dueAt(long now) {
    long next = Math.min(timers.next(), expiries == null ? Long.MAX_VALUE : expiries.next());
    if (next == Long.MAX_VALUE || (timed && !hasWork())) {
      return Long.MAX_VALUE;
    }
    long wait = timed ? 0 : next - time();
    return now
        + (wait > 0 ? Math.min(wait, LONGEST_SLEEP_MILLIS) : BUSY_SLEEP_MILLIS) * NANOS_PER_MILLI;
  }
}
