package dev.conch.component;

import static java.util.Objects.requireNonNull;

import dev.conch.component.internal.runtime.ComponentRunner;
import dev.conch.component.internal.runtime.SpoutRunner;

/** A spout that emits the records of the sealed interface {@code S}. */
public abstract class Spout<S> extends Component<S> {
  private final SpoutRunner<S> runner;

  protected Spout(Class<S> streams) {
    runner = new SpoutRunner<>(getClass(), streams, new Handlers());
  }

  /** A spout with no records, which calls {@link #emitValues}. */
  protected Spout() {
    runner = new SpoutRunner<>(getClass(), null, new Handlers());
  }

  /** Emits. While the source is quiet it may return, or wait until the host's end interrupts it. */
  protected abstract void nextTuple() throws Exception;

  /** The tuple that was emitted with this id has been fully processed. */
  protected void ack(Object id) throws Exception {}

  /** The tuple that was emitted with this id has failed or timed out. */
  protected void fail(Object id) throws Exception {}

  protected void activate() throws Exception {}

  protected void deactivate() throws Exception {}

  /** Ends the calls to {@link #nextTuple}. Acks and fails still come, and may emit. */
  public final void finish() {
    runner.finish();
  }

  /** Tracks an emit: {@link #ack} or {@link #fail} gets this very object back. */
  public static EmitOption id(Object id) {
    return new EmitOption(null, requireNonNull(id, "id"), 0, false);
  }

  @Override
  final ComponentRunner<S> runner() {
    return runner;
  }

  private final class Handlers extends Lifecycle implements SpoutRunner.Handlers {
    @Override
    public void nextTuple() throws Exception {
      Spout.this.nextTuple();
    }

    @Override
    public void ack(Object id) throws Exception {
      Spout.this.ack(id);
    }

    @Override
    public void fail(Object id) throws Exception {
      Spout.this.fail(id);
    }

    @Override
    public void activate() throws Exception {
      Spout.this.activate();
    }

    @Override
    public void deactivate() throws Exception {
      Spout.this.deactivate();
    }
  }
}
