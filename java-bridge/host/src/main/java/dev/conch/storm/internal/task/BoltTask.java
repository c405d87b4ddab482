package dev.conch.storm.internal.task;

import dev.conch.connector.Fault;
import dev.conch.connector.HeapSize;
import dev.conch.connector.TaskStatus;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.storm.internal.conversation.Input;
import dev.conch.streams.internal.DecimalFields;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Joins a bolt's conversation to Storm. Storm's collector is not thread-safe, so it is called only
 * in the supervisor's turns, and {@code execute} only fills the inbox.
 */
public final class BoltTask extends BoltHost {
  private static final long PAUSE_NANOS = 200_000;

  /** An input and about how many bytes it takes, or, with no tuple, a request to flush. */
  record Arrival(@Nullable Tuple tuple, long bytes) {}

  private static final class StormInput extends Input {
    final Tuple handle;

    StormInput(InputStreamInfo source, DecimalFields decimals, Tuple tuple, long bytes) {
      super(
          new InputTuple(source, tuple.getSourceTask(), decimals.convert(tuple.getValues())),
          !tuple.getMessageId().getAnchorsToIds().isEmpty(),
          bytes);
      handle = tuple;
    }
  }

  private final OutputCollector collector;
  private final Backpressure backpressure;
  private final String component;
  private final Inbox<Arrival> inbox;
  private final Map<String, Map<String, InputStreamInfo>> sources = new HashMap<>();
  private final List<DecimalFields> decimals;
  private volatile boolean ticksStopped;
  private boolean unflushed;

  public BoltTask(
      ChildSpec spec,
      Map<String, Object> conf,
      TopologyContext context,
      OutputCollector collector) {
    super(spec, false, new HashMap<>(), conf, context, collector);
    inbox = new Inbox<>(supervisor::wake, settings.bufferBytes());
    this.collector = collector;
    this.backpressure = new Backpressure(context, collector);
    this.component = context.getThisComponentId();
    for (InputStreamInfo source : handshake.offer().inputs()) {
      sources
          .computeIfAbsent(source.component(), component -> new HashMap<>())
          .put(source.stream().wireName(), source);
    }
    decimals =
        handshake.offer().inputs().stream()
            .map(source -> new DecimalFields(spec.schema, source.stream()))
            .toList();
    supervisor.start(conversation);
  }

  public void offer(Tuple input) {
    try {
      long bytes = HeapSize.of(input.getValues());
      inbox.put(new Arrival(input, bytes), bytes);
    } catch (InterruptedException e) {
      // The worker is shutting down. Storm's executor looks for the flag.
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public TaskStatus status() {
    return inbox.status();
  }

  @Override
  public void flush() {
    inbox.add(new Arrival(null, 0));
    supervisor.wake();
  }

  @Override
  public void stopTicks() {
    ticksStopped = true;
    supervisor.wake();
  }

  @Override
  public void beforeTurn(long now) {
    if (ticksStopped) {
      conversation.stopTicks();
    }
    for (Arrival arrival : inbox.takeAll()) {
      Tuple tuple = arrival.tuple();
      if (tuple == null) {
        conversation.flush();
        continue;
      }
      InputStreamInfo source =
          sources.getOrDefault(tuple.getSourceComponent(), Map.of()).get(tuple.getSourceStreamId());
      if (source == null) {
        supervisor.report(
            Fault.Kind.REFUSED,
            "refused an input on the undeclared stream " + tuple.getSourceGlobalStreamId());
        unflushed = true;
        collector.fail(tuple);
      } else {
        conversation.offer(
            new StormInput(source, decimals.get(source.index()), tuple, arrival.bytes()));
      }
    }
  }

  @Override
  public boolean afterTurn() {
    if (unflushed) {
      unflushed = false;
      flushStorm();
    }
    return inbox.publish(
        conversation.status(),
        conversation.capacity(),
        conversation.isOverflowing(),
        conversation.hasRoom());
  }

  private void flushStorm() {
    collector.flush();
    try {
      backpressure.flush();
    } catch (InterruptedException e) {
      // The child is being stopped.
      Thread.currentThread().interrupt();
    }
  }

  /** Meanwhile the child is not heard, so its own writes block. */
  private void awaitRoom() {
    meter.busy.set(0);
    flushStorm();
    do {
      boolean cycle = backpressure.isCycleFull();
      // The executor's thread must get out of execute to empty its own queue, or the overflow.
      inbox.setOpen(cycle || backpressure.hasOverflow());
      if (cycle && inbox.isExhausted(settings.maxHeld())) {
        throw new CycleOverflowError(component);
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    } while (backpressure.isFull() && !supervisor.isFinished());
    inbox.setOpen(false);
  }

  @Override
  public List<Integer> emit(Effect.Output output) {
    String stream = output.stream();
    List<@Nullable Object> values = output.emit().values();
    int task = output.emit().task();
    List<Tuple> anchors = new ArrayList<>(output.anchors().size());
    output.anchors().forEach(anchor -> anchors.add(tupleOf(anchor)));
    unflushed = true;
    if (backpressure.isFull()) {
      awaitRoom();
    }
    List<Integer> tasks;
    if (task == 0) {
      tasks = collector.emit(stream, anchors, values);
    } else {
      requireSubscriber(stream, task);
      collector.emitDirect(task, stream, anchors, values);
      tasks = List.of(task);
    }
    backpressure.sent(tasks, output.bytes());
    return tasks;
  }

  private static Tuple tupleOf(Input input) {
    return ((StormInput) input).handle;
  }

  @Override
  public void ack(Input input) {
    unflushed = true;
    collector.ack(tupleOf(input));
  }

  @Override
  public void fail(Input input, @Nullable String error) {
    unflushed = true;
    collector.fail(tupleOf(input));
  }

  @Override
  public void resetTimeout(Input input) {
    unflushed = true;
    collector.resetTimeout(tupleOf(input));
  }
}
