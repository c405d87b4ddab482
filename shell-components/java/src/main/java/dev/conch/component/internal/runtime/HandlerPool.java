package dev.conch.component.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.conch.wire.Form;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a bolt's handlers on several threads, and those of one key one after another. */
final class HandlerPool {
  private final ChildSession session;
  private final int size;
  private final BiConsumer<ReceivedTuple, @Nullable List<?>> handler;
  private final ExecutorService threads;

  /**
   * For each key that has a handler under way, the inputs that wait for it. They take no thread.
   */
  private final Map<List<?>, Queue<ReceivedTuple>> waiting = new HashMap<>();

  /** The handlers that are running, or will be as soon as a thread is free. */
  private int started;

  HandlerPool(
      ChildSession session, int size, BiConsumer<ReceivedTuple, @Nullable List<?>> handler) {
    this.session = session;
    this.size = size;
    this.handler = handler;
    this.threads = Executors.newFixedThreadPool(size, this::newThread);
  }

  private Thread newThread(Runnable work) {
    Thread thread =
        new Thread(
            () -> {
              session.outbox.addSlot();
              work.run();
            },
            "conch-handler");
    thread.setUncaughtExceptionHandler(session.hooks::crashed);
    return thread;
  }

  /** An input with a null key waits for no other. */
  synchronized void submit(ReceivedTuple tuple, @Nullable List<?> key) {
    // Only the batched form bounds what the host sends. In the others, a full pipe does.
    await(() -> session.form == Form.BATCHED || started < size);
    Queue<ReceivedTuple> line = key == null ? null : waiting.putIfAbsent(key, new ArrayDeque<>(1));
    if (line == null) {
      start(tuple, key);
    } else {
      line.add(tuple);
    }
  }

  synchronized void awaitIdle() {
    await(() -> started == 0);
  }

  /** Lets the threads end, once they have worked through all inputs. */
  void close() {
    awaitIdle();
    threads.shutdown();
  }

  private void start(ReceivedTuple tuple, @Nullable List<?> key) {
    started++;
    threads.execute(
        () -> {
          if (!session.outbox.isClosed()) {
            handler.accept(tuple, key);
          }
          session.outbox.afterHandler(ended(key));
        });
  }

  /** Says whether this thread has nothing more to do. */
  private synchronized boolean ended(@Nullable List<?> key) {
    started--;
    ReceivedTuple next = key == null ? null : requireNonNull(waiting.get(key)).poll();
    if (next != null) {
      // It goes to the back of the line, so that a hot key starves no other.
      start(next, key);
    } else if (key != null) {
      waiting.remove(key);
    }
    notifyAll();
    return started < size && next == null;
  }

  private void await(BooleanSupplier done) {
    while (!done.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException e) {
        // A handler that ran on this thread left it interrupted, which says nothing of the others.
      }
    }
  }
}
