package dev.conch.component;

import dev.conch.component.internal.protocol.MisuseException;
import dev.conch.component.internal.runtime.BoltRunner;
import dev.conch.component.internal.runtime.ComponentRunner;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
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

  /**
   * How many handlers run at once, each on a thread of its own. Set it in the constructor, since
   * the host is told before {@link #initialize}.
   */
  protected int concurrency = 1;

  private final BoltRunner<S> runner;

  protected Bolt(Class<S> streams) {
    runner = new BoltRunner<>(getClass(), streams, new Handlers());
  }

  /** A bolt with no records, which overrides {@link #processTuple}. */
  protected Bolt() {
    runner = new BoltRunner<>(getClass(), null, new Handlers());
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
    runner.processAsRecord(tuple);
  }

  /**
   * Called for each timer that is due. The library acks or fails it, and anchors its emits to it.
   *
   * @param key as {@link #state()} has it, or null if the bolt is not grouped by fields
   */
  protected void processTimer(@Nullable Object key, Instant at) throws Exception {
    throw new MisuseException(getClass().getName() + " must override processTimer");
  }

  /** Has {@link #processTimer} called at this time, for the key of the current input or timer. */
  public final void setTimer(Instant at) {
    runner.setTimer(at);
  }

  /** The tuple being processed. Keep it to ack, fail or anchor to it later. */
  public final Tuple current() {
    return runner.current();
  }

  public final void ack(Tuple tuple) {
    runner.settle(tuple, true);
  }

  public final void fail(Tuple tuple) {
    runner.settle(tuple, false);
  }

  /** Anchors an emit to these inputs, and not to the current one. With none, it is unanchored. */
  public static EmitOption anchors(Tuple... tuples) {
    return anchors(List.of(tuples));
  }

  public static EmitOption anchors(Collection<Tuple> tuples) {
    return new EmitOption(List.copyOf(tuples), null, 0, false);
  }

  @Override
  final ComponentRunner<S> runner() {
    return runner;
  }

  private final class Handlers extends Lifecycle implements BoltRunner.Handlers<S> {
    @Override
    public void process(S record) throws Exception {
      Bolt.this.process(record);
    }

    @Override
    public void processTuple(Tuple tuple) throws Exception {
      Bolt.this.processTuple(tuple);
    }

    @Override
    public void processTimer(@Nullable Object key, Instant at) throws Exception {
      Bolt.this.processTimer(key, at);
    }

    @Override
    public int concurrency() {
      return concurrency;
    }

    @Override
    public boolean autoAnchor() {
      return autoAnchor;
    }

    @Override
    public boolean autoAck() {
      return autoAck;
    }

    @Override
    public boolean autoFail() {
      return autoFail;
    }

    @Override
    public boolean overridesProcessTuple() {
      return Stream.<Class<?>>iterate(
              Bolt.this.getClass(), type -> type != Bolt.class, Class::getSuperclass)
          .flatMap(type -> Stream.of(type.getDeclaredMethods()))
          .anyMatch(method -> method.getName().equals("processTuple"));
    }
  }
}
