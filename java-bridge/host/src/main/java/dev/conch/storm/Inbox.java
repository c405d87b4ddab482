package dev.conch.storm;

import dev.conch.process.ChildStatus;
import java.util.ArrayList;
import java.util.List;

/** Carries items from Storm's threads to the supervisor, which takes all that wait at once. */
final class Inbox<E> {
  private final Runnable wakeTaker;
  private List<E> items = new ArrayList<>();

  /** Items that were taken and are not yet part of {@link #status}. */
  private int taken;

  private ChildStatus status = new ChildStatus("a child to start", 0, 0, false);
  private int capacity;
  private boolean hungry;
  private boolean blocked;

  Inbox(int capacity, Runnable wakeTaker) {
    this.capacity = capacity;
    this.wakeTaker = wakeTaker;
  }

  /** Adds an item, once fewer than the capacity are in flight. */
  synchronized void put(E item) throws InterruptedException {
    while (inFlight() >= capacity) {
      blocked = true;
      wait();
    }
    add(item);
  }

  /** Adds an item at once. The taker is woken only if it could act on it. */
  synchronized void add(E item) {
    items.add(item);
    if (hungry) {
      hungry = false;
      wakeTaker.run();
    }
  }

  synchronized List<E> takeAll() {
    if (items.isEmpty()) {
      return List.of();
    }
    List<E> all = items;
    items = new ArrayList<>();
    taken += all.size();
    return all;
  }

  /** Publishes the taker's state, and returns whether items wait that it could act on. */
  synchronized boolean publish(ChildStatus status, int capacity, boolean hungry) {
    this.status = status;
    this.capacity = capacity;
    this.hungry = hungry && items.isEmpty();
    taken = 0;
    if (blocked && inFlight() < capacity) {
      blocked = false;
      notifyAll();
    }
    return hungry && !items.isEmpty();
  }

  /** The taker's state, counting what is on its way to it. */
  synchronized ChildStatus status() {
    return new ChildStatus(status.waitingFor(), inFlight(), status.held(), status.finished());
  }

  private long inFlight() {
    return status.inFlight() + taken + items.size();
  }
}
