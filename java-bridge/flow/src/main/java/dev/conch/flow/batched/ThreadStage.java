package dev.conch.flow.batched;

import dev.conch.connector.Sink;
import dev.conch.connector.StateStore;
import dev.conch.connector.TaskContext;
import dev.conch.connector.Threads;
import dev.conch.flow.batched.checkpoint.Attempt;
import dev.conch.flow.batched.checkpoint.Barriers;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.wire.InputStreamInfo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A stage that has a thread of its own, which sleeps until there is news. */
abstract class ThreadStage implements Stage, Barriers.Contents {
  private static final long STOP_WAIT_MILLIS = 3000;

  final TaskContext context;
  final BatchExchange exchange;
  final TaskMeter meter;
  private final Thread thread;
  private final long origin = System.nanoTime();
  private volatile boolean woken;
  private volatile boolean stopping;

  ThreadStage(List<InputStreamInfo> inputs, StageSetup setup) {
    TaskContext plain = setup.connectorContext(this::wake);
    Attempt attempt = setup.attempt();
    context =
        attempt == null ? plain : plain.withPositions(attempt.take(StateStore.Table.POSITIONS));
    exchange = new BatchExchange(inputs, setup, this::wake);
    meter = TaskMeter.of(setup.task());
    thread = Threads.daemon("conch " + context.component(), this::run);
  }

  static List<InputStreamInfo> inputsOf(List<Sink.Input> inputs) {
    return IntStream.range(0, inputs.size())
        .mapToObj(i -> new InputStreamInfo(i, inputs.get(i).component(), inputs.get(i).stream()))
        .toList();
  }

  /** Opens the connector, on the stage's thread. It may wait. */
  void open() {}

  /** Does all that can be done now, and returns when there will be more to do. */
  abstract long turn(long now) throws InterruptedException;

  abstract void closeConnector() throws InterruptedException;

  final void start() {
    thread.start();
  }

  @Override
  public final BatchExchange exchange() {
    return exchange;
  }

  @Override
  public final void wake() {
    if (!woken) {
      woken = true;
      LockSupport.unpark(thread);
    }
  }

  /** Does not hang on an output that takes nothing. */
  @Override
  public final void close() {
    stopping = true;
    wake();
    exchange.close();
    try {
      thread.join(STOP_WAIT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }

  @Override
  public void abandon() {
    close();
  }

  static Barriers.@Nullable Cut cutAt(@Nullable Map<String, @Nullable String> position) {
    return position == null
        ? null
        : new Barriers.Cut(Map.of(StateStore.Table.POSITIONS, position), List.of());
  }

  private void run() {
    open();
    try {
      try {
        while (!stopping) {
          woken = false;
          meter.busy.set(1);
          exchange.receive();
          long dueAt = turn(System.nanoTime() - origin);
          meter.busy.set(0);
          if (!woken && !stopping) {
            LockSupport.parkNanos(dueAt - (System.nanoTime() - origin));
          }
        }
      } finally {
        closeConnector();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
