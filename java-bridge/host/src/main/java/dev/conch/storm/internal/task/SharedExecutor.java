package dev.conch.storm.internal.task;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * The executor of one or more spout tasks: whose turn it is to emit, and on which thread.
 *
 * <p>Storm's collector is for one thread at a time. While the executor's own sleeps in {@code
 * nextTuple}, another may borrow the collector, so a child that waits to hear where its emit went
 * is answered with no thread woken. Only the thread that has the collector may use the line.
 */
final class SharedExecutor {
  private static final long MAX_WAIT_NANOS = 1_000_000;

  private final List<SpoutTask> tasks = new ArrayList<>();

  /**
   * The tasks that wait for room in Storm's queues. Storm itself always asks the same one first.
   */
  private final Set<SpoutTask> line = new LinkedHashSet<>();

  private final Semaphore collector = new Semaphore(0);
  private final boolean lends;
  private volatile @Nullable Thread thread;
  private volatile boolean woken;

  SharedExecutor(Map<String, Object> conf) {
    // Storm keeps producer batches for each thread, and checks the thread when it debugs.
    lends =
        ObjectReader.getInt(conf.get(Config.TOPOLOGY_PRODUCER_BATCH_SIZE), 1) == 1
            && !ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DEBUG), false);
  }

  static SharedExecutor join(SpoutTask task, Map<String, Object> conf, TopologyContext context) {
    String key = SharedExecutor.class.getName();
    if (context.getExecutorData(key) == null) {
      context.setExecutorData(key, new SharedExecutor(conf));
    }
    SharedExecutor executor = (SharedExecutor) context.getExecutorData(key);
    executor.tasks.add(task);
    return executor;
  }

  /** Storm sleeps a millisecond after an empty nextTuple, far longer than most answers take. */
  void awaitEmits() {
    thread = Thread.currentThread();
    woken = false;
    for (int i = 0; i < tasks.size(); i++) {
      if (tasks.get(i).canEmit()) {
        return;
      }
    }
    collector.release();
    // An earlier wake may have left a permit, which ends a park at once.
    long deadline = System.nanoTime() + MAX_WAIT_NANOS;
    for (long left = MAX_WAIT_NANOS; left > 0 && !woken; left = deadline - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
    collector.acquireUninterruptibly();
  }

  void wake() {
    woken = true;
    LockSupport.unpark(thread);
  }

  /** Runs {@code emits} on the calling thread, if the collector is free. */
  void borrow(Runnable emits) {
    if (lends && collector.tryAcquire()) {
      try {
        emits.run();
      } finally {
        collector.release();
      }
    }
  }

  boolean isTurnOf(SpoutTask task) {
    return line.isEmpty() || line.iterator().next() == task;
  }

  /** A task that has more to emit waits in line, at its end if it has just been served. */
  void endTurn(SpoutTask task, boolean served) {
    if (served) {
      line.remove(task);
    }
    if (task.canEmit()) {
      line.add(task);
    }
  }
}
