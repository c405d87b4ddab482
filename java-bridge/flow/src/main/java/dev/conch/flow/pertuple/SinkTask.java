package dev.conch.flow.pertuple;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.HeapSize;
import dev.conch.connector.RunningTask;
import dev.conch.connector.Sink;
import dev.conch.connector.SinkWriter;
import dev.conch.connector.TaskContext;
import dev.conch.connector.TaskStatus;
import dev.conch.connector.Threads;
import dev.conch.flow.StormTasks;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.storm.internal.task.Backpressure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * A sink's thread, and the only one that emits and acks. It takes all the tuples that are waiting
 * and then flushes: many to a write under load, and at once when idle. Storm's own thread could
 * not, since it is never told that nothing more waits.
 */
final class SinkTask implements RunningTask, Sink.Listener<Tuple> {
  private static final long MOST_INBOX_BYTES = 8 << 20;
  private static final long PAUSE_NANOS = 1_000_000;
  private static final long STOP_WAIT_MILLIS = 3000;

  private final Sink sink;
  private final List<Sink.Input> inputs;
  private final Map<String, Map<String, Sink.Input>> byComponentAndStream = new HashMap<>();
  private final OutputCollector collector;
  private final Backpressure backpressure;
  private final SinkInbox inbox = new SinkInbox();
  private final TaskContext context;
  private final long inboxBytes;
  private final AtomicLong inFlight = new AtomicLong();
  private final Thread thread;
  private final TaskMeter meter;
  private volatile @Nullable SinkWriter<Tuple> opened;
  private volatile boolean succeeded;

  /** Once Storm is closing the task, nothing may be left to take an ack, and one could block. */
  private volatile boolean stopping;

  SinkTask(
      Sink sink,
      List<Sink.Input> inputs,
      Map<String, Object> conf,
      TopologyContext task,
      OutputCollector collector) {
    this.sink = sink;
    this.inputs = inputs;
    this.collector = collector;
    for (Sink.Input input : inputs) {
      byComponentAndStream
          .computeIfAbsent(input.component(), component -> new HashMap<>())
          .put(input.stream().wireName(), input);
    }
    backpressure = new Backpressure(task, collector);
    context = StormTasks.context(conf, task, collector::reportError, inbox::wake);
    // The thread holds as much again, which it has taken.
    inboxBytes = Math.min(context.bufferBytes() / 2, MOST_INBOX_BYTES);
    meter = TaskMeter.of(task);
    thread = Threads.daemon("conch-sink " + context.component(), this::run);
  }

  void start() {
    meter.watchBolt(this, collector);
    thread.start();
  }

  void add(Tuple tuple) throws InterruptedException {
    Sink.Input input =
        byComponentAndStream
            .getOrDefault(tuple.getSourceComponent(), Map.of())
            .get(tuple.getSourceStreamId());
    // What comes from no input is Storm's own, such as a tick.
    if (input != null) {
      inFlight.incrementAndGet();
      inbox.add(new SinkInbox.Entry(input, tuple), HeapSize.of(tuple.getValues()), inboxBytes);
    }
  }

  /** Lets the thread write what is waiting, but does not hang on an output that takes nothing. */
  void stop() throws InterruptedException {
    meter.close();
    stopping = true;
    inbox.wake();
    thread.join(STOP_WAIT_MILLIS);
    thread.interrupt();
  }

  private void run() {
    SinkWriter<Tuple> writer = sink.open(context, inputs, this);
    opened = writer;
    try {
      try {
        writeAll(writer);
      } finally {
        inbox.setOpen(true);
        writer.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void writeAll(SinkWriter<Tuple> writer) throws InterruptedException {
    for (boolean last = false; !last; ) {
      last = stopping;
      if (last) {
        inbox.wake();
      }
      meter.busy.set(0);
      List<SinkInbox.Entry> entries = inbox.takeAll();
      meter.busy.set(1);
      long open = writer.inFlight() + entries.size();
      for (SinkInbox.Entry entry : entries) {
        writer.write(entry.input(), entry.tuple().getValues(), entry.tuple());
      }
      writer.flush();
      writer.poll();
      if (!stopping) {
        collector.flush();
      }
      inFlight.addAndGet(writer.inFlight() - open);
    }
    if (succeeded) {
      writer.runSucceeded();
    }
  }

  @Override
  public void receipt(Tuple input, List<@Nullable Object> values) {
    // A full cycle may be waiting for this task.
    while (!stopping && backpressure.isFull() && !backpressure.isCycleFull()) {
      // Storm's thread must get out of execute to empty its overflow.
      inbox.setOpen(backpressure.hasOverflow());
      meter.busy.set(0);
      LockSupport.parkNanos(PAUSE_NANOS);
      meter.busy.set(1);
      inbox.setOpen(false);
    }
    if (!stopping) {
      String stream = requireNonNull(sink.receipts()).wireName();
      backpressure.sent(collector.emit(stream, input, values), HeapSize.of(values));
    }
  }

  @Override
  public void written(Tuple input) {
    if (!stopping) {
      collector.ack(input);
    }
  }

  @Override
  public void failed(Tuple input, String cause) {
    if (!stopping) {
      collector.fail(input);
    }
  }

  @Override
  public TaskStatus status() {
    SinkWriter<Tuple> writer = opened;
    return new TaskStatus(
        null, inFlight.get(), 0, false, writer == null ? null : writer.outage(), null);
  }

  @Override
  public void runSucceeded() {
    succeeded = true;
  }
}
