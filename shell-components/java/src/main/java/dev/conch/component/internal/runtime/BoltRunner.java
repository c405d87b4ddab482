package dev.conch.component.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.conch.component.Tuple;
import dev.conch.component.internal.protocol.MisuseException;
import dev.conch.component.internal.protocol.Streams;
import dev.conch.streams.records.StreamMapper;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.time.Instant;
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

    boolean autoAnchor();

    boolean autoAck();

    boolean autoFail();
  }

  private final Handlers<S> bolt;
  private @Nullable Thread loop;
  private @Nullable ReceivedTuple current;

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
    if (current == null || !onLoop()) {
      throw new IllegalStateException(
          "there is a current tuple only within process, on its thread");
    }
    return current;
  }

  public void setTimer(Instant at) {
    requireNonNull(at, "setTimer takes an Instant, not null");
    Offer offer = session().handshake.offer();
    if (offer.state() == null) {
      throw new MisuseException("timers need state: give the bolt 'state: true'");
    } else if (offer.timers().isEmpty()) {
      throw new MisuseException(
          "timers need the batched delivery: 'conch validate' says why this is per tuple");
    } else if (!onLoop() || current == null || current.isTick()) {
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
        if (outbox.transaction == null) {
          work(tuple, outbox);
        } else {
          work(tuple, outbox.transaction);
        }
      }
    } else if (message instanceof ToChild.Heartbeat) {
      outbox.sync();
    }
  }

  private void work(ReceivedTuple tuple, Transaction transaction) {
    current = tuple;
    transaction.begin();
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
      survive(e);
      transaction.rollBack(tuple);
    } finally {
      current = null;
    }
  }

  private void work(ReceivedTuple tuple, Outbox outbox) {
    boolean threw = false;
    if (outbox.unit != null) {
      outbox.unit.begin();
    }
    current = tuple;
    try {
      bolt.processTuple(tuple);
    } catch (Throwable e) {
      survive(e);
      threw = true;
    } finally {
      current = null;
    }
    outbox.endHandler(tuple, !threw, threw ? bolt.autoFail() : bolt.autoAck());
  }

  @Override
  List<Long> anchorIds(EmitSettings options) {
    if (options.id() != null) {
      throw new IllegalArgumentException("only a spout's tuples have an id");
    }
    List<Tuple> anchors = options.anchors();
    if (current != null && current.input.timer() && onLoop()) {
      anchors =
          Stream.concat(Stream.of(current), anchors == null ? Stream.of() : anchors.stream())
              .toList();
    } else if (anchors == null) {
      if (bolt.autoAnchor() && !onLoop()) {
        throw new IllegalStateException(
            "an emit from another thread must name its anchors, or anchors() for none");
      }
      return bolt.autoAnchor() && current != null && !current.isTick()
          ? List.of(anchorId(current))
          : List.of();
    }
    return anchors.stream()
        .filter(anchor -> !anchor.isTick())
        .map(anchor -> anchorId((ReceivedTuple) anchor))
        .distinct()
        .toList();
  }

  private static long anchorId(ReceivedTuple anchor) {
    if (anchor.settled) {
      throw new IllegalStateException(
          "cannot anchor to a tuple of '" + anchor.stream() + "' that was already acked or failed");
    }
    return anchor.id;
  }

  private boolean onLoop() {
    return Thread.currentThread().equals(loop);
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
    loop = Thread.currentThread();
    streams.check(!bolt.overridesProcessTuple());
  }
}
