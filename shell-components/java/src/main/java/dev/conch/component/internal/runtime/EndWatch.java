package dev.conch.component.internal.runtime;

import java.util.concurrent.TimeUnit;

/**
 * Ends a spout's wait for its source when the host's messages end. It reads them only during a long
 * call, so that a busy spout pays for no other thread.
 */
final class EndWatch {
  private static final long SAMPLE_MILLIS = 50;

  /** How long an interrupted call has to return. A read from a socket, for one, never does. */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Thread loop = Thread.currentThread();
  private final ChildSession session;
  private final ComponentRunner<?> runner;

  /** Odd while the spout is being asked for tuples. */
  private volatile long phase;

  private volatile boolean interrupted;

  EndWatch(ChildSession session, ComponentRunner<?> runner) {
    this.session = session;
    this.runner = runner;
  }

  void start() {
    Thread watcher = new Thread(this::watch, "conch-end-watch");
    watcher.setDaemon(true);
    watcher.setUncaughtExceptionHandler(session.hooks::crashed);
    watcher.start();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the loop writes it.
  void enter() {
    phase++;
  }

  synchronized void leave() {
    phase++;
    if (interrupted) {
      // The interrupt was meant for the wait, and not for close().
      Thread.interrupted();
      notifyAll();
    }
  }

  boolean hasInterrupted() {
    return interrupted;
  }

  private void watch() {
    try {
      while (!session.outbox.isClosed() && !interrupted) {
        long seen = phase;
        Thread.sleep(SAMPLE_MILLIS);
        if (seen % 2 == 1 && session.inbox.endsWhile(() -> phase == seen)) {
          interrupt(seen).run();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns what is left for this thread to do. */
  private synchronized Runnable interrupt(long seen) throws InterruptedException {
    if (phase == seen) {
      interrupted = true;
      loop.interrupt();
    }
    long deadline = System.nanoTime() + GRACE_NANOS;
    while (phase == seen && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    synchronized (session.outbox) {
      return phase == seen ? runner.takeOver() : () -> {};
    }
  }
}
