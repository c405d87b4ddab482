package dev.conch.kafka;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Carries messages from the reader's thread to the task's, and bounds all that a source holds. */
final class Backlog {
  private static final int MOST_READY = 4096;

  private final long mostHeldBytes;
  private final Runnable wake;
  private final Queue<List<Message>> batches = new ConcurrentLinkedQueue<>();
  private final AtomicInteger ready = new AtomicInteger();
  private final AtomicLong heldBytes = new AtomicLong();
  private final AtomicLong polled = new AtomicLong();
  private final Semaphore taken = new Semaphore(0);
  private Iterator<Message> current = Collections.emptyIterator();
  private long offered;

  Backlog(long mostHeldBytes, Runnable wake) {
    this.wake = wake;
    this.mostHeldBytes = mostHeldBytes;
  }

  void hold(Message message) {
    if (message.offsets != null) {
      message.offsets.read(message.offset());
    }
    heldBytes.addAndGet(message.bytes);
  }

  /** Lets go of a message, and lets its offset be committed. */
  void settle(Message message) {
    if (message.offsets != null) {
      message.offsets.settle(message.offset());
    }
    heldBytes.addAndGet(-message.bytes);
  }

  void offer(List<Message> batch) {
    if (!batch.isEmpty()) {
      offered += batch.size();
      ready.addAndGet(batch.size());
      batches.add(batch);
      wake.run();
    }
  }

  @Nullable Message poll() {
    if (!current.hasNext()) {
      List<Message> batch = batches.poll();
      if (batch == null) {
        return null;
      }
      ready.addAndGet(-batch.size());
      taken.release();
      current = batch.iterator();
    }
    // Only this thread writes it, so no record pays for a fence.
    polled.setOpaque(polled.getPlain() + 1);
    return current.next();
  }

  /** How many messages it was ever offered. Only the reader's thread may ask. */
  long offered() {
    return offered;
  }

  /** How many it has given out. Any thread may ask. */
  long polled() {
    return polled.getOpaque();
  }

  boolean awaitRoom(long millis) throws InterruptedException {
    taken.drainPermits();
    return hasRoom() || (taken.tryAcquire(millis, TimeUnit.MILLISECONDS) && hasRoom());
  }

  private boolean hasRoom() {
    return ready.get() < MOST_READY && heldBytes.get() < mostHeldBytes;
  }
}
