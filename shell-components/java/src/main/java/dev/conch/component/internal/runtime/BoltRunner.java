package dev.conch.component.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.conch.component.Level;
import dev.conch.component.Retry;
import dev.conch.component.Tuple;
import dev.conch.component.internal.protocol.MisuseException;
import dev.conch.component.internal.protocol.Streams;
import dev.conch.streams.ValueException;
import dev.conch.streams.records.StreamMapper;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls a bolt's handlers, and does its anchoring, acking and failing. */
public final class BoltRunner<S> extends ComponentRunner<S> {
  /** The protected members of a bolt. */
  public interface Handlers<S> extends Lifecycle {
    void process(S record) throws Exception;

    void processTuple(Tuple tuple) throws Exception;

    void processTimer(@Nullable Object key, Instant at) throws Exception;

    boolean overridesProcessTuple();

    int concurrency();

    boolean autoAnchor();

    boolean autoAck();

    boolean autoFail();
  }

  private final Handlers<S> bolt;
  private int concurrency;
  private @Nullable HandlerPool pool;

  public BoltRunner(Class<?> type, @Nullable Class<S> streams, Handlers<S> bolt) {
    super(type, streams, bolt);
    this.bolt = bolt;
  }

  public void processAsRecord(Tuple given) throws Exception {
    ReceivedTuple tuple = (ReceivedTuple) given;
    @SuppressWarnings("unchecked") // Tuples come from this bolt's own streams.
    StreamMapper<S> mapper = (StreamMapper<S>) tuple.input.mapper();
    if (mapper != null) {
      bolt.process(tuple.toRecord(mapper));
    } else if (!tuple.input.stream().reserved()) {
      throw new MisuseException(
          emitter().streams().noRecord(tuple.input.stream(), tuple.component()));
    }
  }

  public Tuple current() {
    ReceivedTuple current = ownInput(session().outbox.slot());
    if (current == null) {
      throw new IllegalStateException(
          "there is a current tuple only within process, on its thread");
    }
    return current;
  }

  public void setTimer(Instant at) {
    requireNonNull(at, "setTimer takes an Instant, not null");
    Offer offer = session().handshake.offer();
    ReceivedTuple current = ownInput(session().outbox.slot());
    if (offer.state() == null) {
      throw new MisuseException("timers need state: give the bolt 'state: true'");
    } else if (offer.timers().isEmpty()) {
      throw new MisuseException(
          "timers need the batched delivery: 'conch validate' says why this is per tuple");
    } else if (current == null || current.isTick()) {
      throw new IllegalStateException(
          "setTimer needs a current key: call it in the handler of an input or a timer, not in a tick or outside a handler");
    } else if (!offer.state().isEmpty() && !current.input.keyed()) {
      throw new IllegalStateException(
          "setTimer needs a current key: this input is not grouped by fields");
    }
    emitter().setTimer(at, current.id);
  }

  public void settle(Tuple tuple, boolean acked) {
    session().outbox.settle((ReceivedTuple) tuple, acked || tuple.isTick());
  }

  @Override
  void handle(ToChild message) {
    Outbox outbox = session().outbox;
    Streams<S> streams = emitter().streams();
    if (message instanceof ToChild.Batch batch) {
      long id = batch.firstId();
      for (InputTuple received : batch.tuples()) {
        ReceivedTuple tuple = new ReceivedTuple(id++, received, streams.input(received.source()));
        if (pool == null) {
          work(tuple, null);
        } else {
          schedule(tuple, pool);
        }
      }
    } else if (message instanceof ToChild.Heartbeat) {
      outbox.heartbeat();
    }
  }

  private void schedule(ReceivedTuple tuple, HandlerPool threads) {
    Outbox outbox = session().outbox;
    outbox.expect(tuple);
    List<?> key = outbox.state == null ? null : keyOf(tuple);
    if (outbox.state == null || key != null) {
      threads.submit(tuple, key);
    } else {
      // It may use the whole state, so it runs alone.
      threads.awaitIdle();
      work(tuple, null);
      outbox.afterHandler(false);
    }
  }

  private @Nullable List<?> keyOf(ReceivedTuple tuple) {
    List<Integer> columns = tuple.input.keyColumns();
    try {
      return columns.isEmpty()
          ? null
          : state().identity(columns.stream().map(tuple.values()::get).toList());
    } catch (ValueException | MisuseException e) {
      // Its handler meets the same fault, and reports it.
      return null;
    }
  }

  private void work(ReceivedTuple tuple, @Nullable List<?> key) {
    Outbox outbox = session().outbox;
    Slot slot = outbox.slot();
    slot.current = tuple;
    if (slot.transaction == null) {
      workWithoutState(tuple, slot.unit, outbox);
    } else {
      if (pool != null) {
        synchronized (outbox) {
          slot.pin(tuple);
        }
      }
      workWithState(tuple, key, slot.transaction);
    }
    slot.current = null;
  }

  private void workWithState(ReceivedTuple tuple, @Nullable List<?> key, Transaction transaction) {
    transaction.begin(key);
    try {
      if (tuple.input.timer()) {
        List<@Nullable Object> values = tuple.values();
        int width = values.size() - 1;
        bolt.processTimer(
            state().keyOf(values.subList(0, width)), (Instant) requireNonNull(values.get(width)));
      } else {
        bolt.processTuple(tuple);
      }
      if (bolt.autoAck() || tuple.input.timer()) {
        settle(tuple, true);
      }
      transaction.commit(tuple);
    } catch (Throwable e) {
      Retry retry = retryIn(e);
      if (retry == null) {
        survive(e);
      } else {
        session().reportRetry(retry, ids(List.of(tuple)));
      }
      transaction.rollBack(tuple);
    }
  }

  private void workWithoutState(ReceivedTuple tuple, @Nullable Unit unit, Outbox outbox) {
    if (unit != null) {
      unit.begin();
    }
    try {
      bolt.processTuple(tuple);
    } catch (Throwable e) {
      Retry retry = retryIn(e);
      if (retry == null) {
        survive(e);
        outbox.endHandler(tuple, false, bolt.autoFail());
      } else {
        endWithRetry(tuple, retry, unit, outbox);
      }
      return;
    }
    outbox.endHandler(tuple, true, bolt.autoAck());
  }

  private void endWithRetry(ReceivedTuple tuple, Retry retry, @Nullable Unit unit, Outbox outbox) {
    synchronized (outbox) {
      List<ReceivedTuple> failing = new ArrayList<>(tuple.settled ? List.of() : List.of(tuple));
      if (unit != null) {
        failing.addAll(unit.failForRetry(tuple));
      }
      session().reportRetry(retry, ids(failing));
      outbox.endHandler(tuple, false, true);
    }
  }

  private static List<Long> ids(List<ReceivedTuple> tuples) {
    return tuples.stream().filter(tuple -> !tuple.isTick()).map(tuple -> tuple.id).toList();
  }

  @Override
  List<Long> anchorIds(EmitSettings options) {
    if (options.id() != null) {
      throw new IllegalArgumentException("only a spout's tuples have an id");
    }
    List<Tuple> anchors = options.anchors();
    Slot slot = session().outbox.slot();
    ReceivedTuple current = ownInput(slot);
    if (current != null && current.input.timer()) {
      anchors =
          Stream.concat(Stream.of(current), anchors == null ? Stream.of() : anchors.stream())
              .toList();
    } else if (anchors == null) {
      if (bolt.autoAnchor() && !slot.isOwn()) {
        throw new IllegalStateException(
            "an emit from another thread must name its anchors, or anchors() for none");
      }
      return bolt.autoAnchor() && current != null && !current.isTick()
          ? List.of(anchorId(current, slot))
          : List.of();
    }
    return anchors.stream()
        .filter(anchor -> !anchor.isTick())
        .map(anchor -> anchorId((ReceivedTuple) anchor, slot))
        .distinct()
        .toList();
  }

  private long anchorId(ReceivedTuple anchor, Slot slot) {
    if (anchor.settled) {
      throw new IllegalStateException(
          "cannot anchor to a tuple of '" + anchor.stream() + "' that was already acked or failed");
    } else if (pool != null && ownInput(slot) != null) {
      slot.pin(anchor);
    }
    return anchor.id;
  }

  /** The input whose handler this very thread is running. */
  private static @Nullable ReceivedTuple ownInput(Slot slot) {
    return slot.isOwn() ? slot.current : null;
  }

  @Override
  @Nullable Long idFor(EmitSettings options) {
    return null;
  }

  @Override
  String role() {
    return "bolt";
  }

  @Override
  void prepare(Streams<S> streams) {
    streams.check(!bolt.overridesProcessTuple());
    if (concurrency < 1) {
      throw new MisuseException("concurrency must be at least 1, not " + concurrency);
    } else if (session().concurrency > 1) {
      pool = new HandlerPool(session(), concurrency, this::work);
    } else if (concurrency > 1) {
      session()
          .log(
              Level.WARN,
              "concurrency has no effect: a bolt with state runs one handler at a time unless its inputs are grouped by fields");
    }
  }

  @Override
  int concurrency() {
    concurrency = bolt.concurrency();
    return concurrency;
  }

  @Override
  void initialized() {
    if (bolt.concurrency() != concurrency) {
      throw new MisuseException("set concurrency in the constructor: initialize is too late");
    }
  }

  @Override
  void awaitHandlers() {
    if (pool != null) {
      pool.close();
    }
  }
}
