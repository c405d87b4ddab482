package dev.conch.component;

import static java.util.Objects.requireNonNull;

import dev.conch.wire.Ids;
import dev.conch.wire.ToChild;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A spout that emits the records of the sealed interface {@code S}. */
public abstract class Spout<S> extends Component<S> {
  /** How long one command may go on making tuples, since acks wait meanwhile. */
  private static final long TURN_NANOS = 2_000_000;

  private final Map<Long, Object> pending = new ConcurrentHashMap<>();
  private final AtomicLong emits = new AtomicLong();
  private long lastId;
  private volatile boolean finished;
  private boolean saidFinished;

  protected Spout(Class<S> streams) {
    super(streams);
  }

  /** A spout with no records, which calls {@link #emitValues}. */
  protected Spout() {
    super(null);
  }

  /** Emits, or returns at once if there is nothing yet. */
  protected abstract void nextTuple() throws Exception;

  /** The tuple that was emitted with this id has been fully processed. */
  protected void ack(Object id) throws Exception {}

  /** The tuple that was emitted with this id has failed or timed out. */
  protected void fail(Object id) throws Exception {}

  protected void activate() throws Exception {}

  protected void deactivate() throws Exception {}

  /** Ends the calls to {@link #nextTuple}. Acks and fails still come, and may emit. */
  public final void finish() {
    finished = true;
  }

  /** Tracks an emit: {@link #ack} or {@link #fail} gets this very object back. */
  public static EmitOption id(Object id) {
    return new EmitOption(null, requireNonNull(id, "id"), 0, false);
  }

  @Override
  final void handle(ToChild message) {
    if (message instanceof ToChild.Request request) {
      // Replays count against the room.
      long limit = emits.get() + request.room();
      request.acks().forEach(id -> settle(id, true));
      request.fails().forEach(id -> settle(id, false));
      fill(limit);
    } else if (message instanceof ToChild.Activation activation) {
      call(activation.active() ? this::activate : this::deactivate);
    } else {
      return;
    }
    boolean news = finished && !saidFinished;
    saidFinished |= news;
    session().outbox.endCommand(news);
  }

  private void fill(long limit) {
    long start = System.nanoTime();
    for (long before = emits.get(); before < limit && !finished; before = emits.get()) {
      if (!call(this::nextTuple)
          || emits.get() == before
          || System.nanoTime() - start > TURN_NANOS) {
        return;
      }
    }
  }

  private void settle(Object wireId, boolean acked) {
    Object id = pending.remove(Ids.parse(wireId));
    if (id != null) {
      call(acked ? () -> ack(id) : () -> fail(id));
    }
  }

  private interface Handler {
    void run() throws Exception;
  }

  private boolean call(Handler handler) {
    try {
      handler.run();
      return true;
    } catch (Throwable e) {
      survive(e);
      return false;
    }
  }

  @Override
  final List<Long> anchorIds(EmitOption options) {
    if (options.anchors != null) {
      throw new IllegalArgumentException("only a bolt's tuples have anchors");
    }
    return List.of();
  }

  @Override
  final @Nullable Long idFor(EmitOption options) {
    return options.id == null ? null : lastId + 1;
  }

  @Override
  final void emitted(EmitOption options) {
    emits.incrementAndGet();
    if (options.id != null) {
      pending.put(++lastId, options.id);
    }
  }

  @Override
  final String role() {
    return "spout";
  }

  @Override
  final void prepare(Streams<S> streams) {
    streams.check(false);
  }
}
