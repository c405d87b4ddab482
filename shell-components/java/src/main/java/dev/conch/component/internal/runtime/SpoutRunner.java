package dev.conch.component.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.conch.component.Retry;
import dev.conch.component.internal.protocol.Streams;
import dev.conch.wire.Ids;
import dev.conch.wire.ToChild;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Calls a spout's handlers, and keeps the ids of its tuples in flight. */
public final class SpoutRunner<S> extends ComponentRunner<S> {
  /** The protected members of a spout. */
  public interface Handlers extends Lifecycle {
    void nextTuple() throws Exception;

    void ack(Object id) throws Exception;

    void fail(Object id) throws Exception;

    void activate() throws Exception;

    void deactivate() throws Exception;
  }

  /** How long one command may go on making tuples, since acks wait meanwhile. */
  private static final long TURN_NANOS = 2_000_000;

  private final Handlers spout;
  private final Map<Long, Object> pending = new ConcurrentHashMap<>();
  private final AtomicLong emits = new AtomicLong();

  /** With state, the wire ids of the open handler's emits. */
  private final List<Long> handlerIds = new ArrayList<>();

  private @Nullable Transaction transaction;
  private @Nullable EndWatch watch;
  private long lastId;
  private volatile boolean finished;
  private boolean saidFinished;

  public SpoutRunner(Class<?> type, @Nullable Class<S> streams, Handlers spout) {
    super(type, streams, spout);
    this.spout = spout;
  }

  public void finish() {
    finished = true;
  }

  @Override
  void handle(ToChild message) {
    if (isTakenOver()) {
      return;
    } else if (message instanceof ToChild.Request request) {
      // Replays count against the room.
      long limit = emits.get() + request.room();
      request.acks().forEach(id -> settle(id, true));
      request.fails().forEach(id -> settle(id, false));
      EndWatch end = requireNonNull(watch);
      if (!end.hasInterrupted()) {
        end.enter();
        fill(limit);
        end.leave();
      }
    } else if (message instanceof ToChild.Activation activation) {
      call(activation.active() ? spout::activate : spout::deactivate);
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
      if (!call(spout::nextTuple)
          || emits.get() == before
          || System.nanoTime() - start > TURN_NANOS) {
        return;
      }
    }
  }

  private void settle(Object wireId, boolean acked) {
    Object id = pending.remove(Ids.parse(wireId));
    if (id != null) {
      call(acked ? () -> spout.ack(id) : () -> spout.fail(id));
    }
  }

  private interface Handler {
    void run() throws Exception;
  }

  private boolean call(Handler handler) {
    if (transaction != null) {
      return callWhole(handler, transaction);
    }
    try {
      handler.run();
      return true;
    } catch (Throwable e) {
      report(e);
      return false;
    }
  }

  private void report(Throwable error) {
    Retry retry = retryIn(error);
    if (retry != null) {
      session().reportRetry(retry, List.of());
    } else if (!requireNonNull(watch).hasInterrupted()) {
      // Each library has its own way to say that a wait was interrupted, and none is an error.
      survive(error);
    }
  }

  private boolean callWhole(Handler handler, Transaction whole) {
    boolean wasFinished = finished;
    handlerIds.clear();
    whole.begin(null);
    try {
      handler.run();
      whole.commit(null);
      return true;
    } catch (Throwable e) {
      report(e);
      synchronized (session().outbox) {
        if (!isTakenOver()) {
          whole.rollBack(null);
        }
      }
      handlerIds.forEach(pending::remove);
      finished = wasFinished;
      return false;
    }
  }

  @Override
  List<Long> anchorIds(EmitSettings options) {
    if (options.anchors() != null) {
      throw new IllegalArgumentException("only a bolt's tuples have anchors");
    }
    return List.of();
  }

  @Override
  @Nullable Long idFor(EmitSettings options) {
    return options.id() == null ? null : lastId + 1;
  }

  @Override
  void emitted(EmitSettings options) {
    emits.incrementAndGet();
    if (options.id() != null) {
      pending.put(++lastId, options.id());
      if (transaction != null && transaction.isOwn()) {
        handlerIds.add(lastId);
      }
    }
  }

  @Override
  String role() {
    return "spout";
  }

  @Override
  void prepare(Streams<S> streams) {
    transaction = session().outbox.loop.transaction;
    watch = new EndWatch(session(), this);
    watch.start();
    streams.check(false);
  }
}
