package dev.conch.component;

import dev.conch.component.state.State;
import dev.conch.streams.records.StreamMapper;
import dev.conch.wire.Form;
import dev.conch.wire.InputTuple;
import dev.conch.wire.ToChild;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A bolt that receives and emits the records of the sealed interface {@code S}. Its emits are
 * anchored to the tuple being processed, which is acked on return and failed on an exception.
 */
public abstract class Bolt<S> extends Component<S> {
  protected boolean autoAnchor = true;
  protected boolean autoAck = true;
  protected boolean autoFail = true;

  private @Nullable Thread loop;
  private @Nullable Tuple current;

  protected Bolt(Class<S> streams) {
    super(streams);
  }

  /** A bolt with no records, which overrides {@link #processTuple}. */
  protected Bolt() {
    super(null);
  }

  /** Called for each input, and for each tick if a record is named {@code __tick}. */
  protected void process(S record) throws Exception {
    throw new MisuseException(getClass().getName() + " must override process or processTuple");
  }

  /**
   * Gets every input and tick first, and calls {@link #process}. Override it for streams with no
   * record.
   */
  protected void processTuple(Tuple tuple) throws Exception {
    @SuppressWarnings("unchecked") // Tuples come from this bolt's own streams.
    StreamMapper<S> mapper = (StreamMapper<S>) tuple.input.mapper();
    if (mapper != null) {
      process(tuple.toRecord(mapper));
    } else if (!tuple.input.stream().reserved()) {
      throw new MisuseException(streams().noRecord(tuple.input.stream(), tuple.component()));
    }
  }

  /** The tuple being processed. Keep it to ack, fail or anchor to it later. */
  public final Tuple current() {
    if (current == null || !onLoop()) {
      throw new IllegalStateException(
          "there is a current tuple only within process, on its thread");
    }
    return current;
  }

  /**
   * What the bolt remembers through crashes, by grouping key. Whatever was put, integers are read
   * as Long, fractions as Double and records as maps.
   */
  @SuppressWarnings("unchecked") // The caller knows what it keeps there.
  public final <K, V> Map<K, V> state() {
    return (Map<K, V>) state(Object.class, Object.class);
  }

  /** The same state, read as these classes: Integer, Float or a record, for example. */
  public final <K, V> Map<K, V> state(Class<K> key, Class<V> value) {
    State state = session().outbox.state;
    if (state == null) {
      throw new MisuseException(
          session().form == Form.CLASSIC
              ? "Storm's own host keeps no state: run this bolt under Conch's, with 'state: true'"
              : "this bolt has no state: give it 'state: true' in the topology");
    }
    return state.view(key, value);
  }

  public final void ack(Tuple tuple) {
    session().outbox.settle(tuple, true);
  }

  public final void fail(Tuple tuple) {
    session().outbox.settle(tuple, tuple.isTick());
  }

  /** Anchors an emit to these inputs, and not to the current one. With none, it is unanchored. */
  public static EmitOption anchors(Tuple... tuples) {
    return anchors(List.of(tuples));
  }

  public static EmitOption anchors(Collection<Tuple> tuples) {
    return new EmitOption(List.copyOf(tuples), null, 0, false);
  }

  @Override
  final void handle(ToChild message) {
    Outbox outbox = session().outbox;
    if (message instanceof ToChild.Batch batch) {
      long id = batch.firstId();
      for (InputTuple received : batch.tuples()) {
        Tuple tuple = new Tuple(id++, received, streams().input(received.source()));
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

  private void work(Tuple tuple, Transaction transaction) {
    current = tuple;
    transaction.begin();
    try {
      processTuple(tuple);
      if (autoAck) {
        ack(tuple);
      }
      transaction.commit(tuple);
    } catch (Throwable e) {
      survive(e);
      transaction.rollBack(tuple);
    } finally {
      current = null;
    }
  }

  private void work(Tuple tuple, Outbox outbox) {
    boolean threw = false;
    current = tuple;
    try {
      processTuple(tuple);
    } catch (Throwable e) {
      survive(e);
      threw = true;
    } finally {
      current = null;
    }
    // Taking the lock costs as much as both steps.
    synchronized (outbox) {
      // Storm's own host keeps every tick until it is acked.
      if (tuple.isTick() || (threw ? autoFail : autoAck)) {
        outbox.settle(tuple, tuple.isTick() || !threw);
      }
      outbox.worked();
    }
  }

  @Override
  final List<Long> anchorIds(EmitOption options) {
    if (options.id != null) {
      throw new IllegalArgumentException("only a spout's tuples have an id");
    }
    List<Tuple> anchors = options.anchors;
    if (anchors == null) {
      if (autoAnchor && !onLoop()) {
        throw new IllegalStateException(
            "an emit from another thread must name its anchors, or anchors() for none");
      }
      return autoAnchor && current != null && !current.isTick()
          ? List.of(anchorId(current))
          : List.of();
    }
    return anchors.stream()
        .filter(anchor -> !anchor.isTick())
        .map(Bolt::anchorId)
        .distinct()
        .toList();
  }

  private static long anchorId(Tuple anchor) {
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
  final @Nullable Long idFor(EmitOption options) {
    return null;
  }

  @Override
  final String role() {
    return "bolt";
  }

  @Override
  final void prepare(Streams<S> streams) {
    loop = Thread.currentThread();
    streams.check(!overridesProcessTuple());
  }

  private boolean overridesProcessTuple() {
    return Stream.<Class<?>>iterate(getClass(), type -> type != Bolt.class, Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .anyMatch(method -> method.getName().equals("processTuple"));
  }
}
