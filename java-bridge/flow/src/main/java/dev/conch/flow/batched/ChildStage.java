package dev.conch.flow.batched;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.ByteLimit;
import dev.conch.connector.StateStore;
import dev.conch.connector.TaskStatus;
import dev.conch.flow.batched.channel.Anchor;
import dev.conch.flow.batched.channel.Element;
import dev.conch.flow.batched.channel.Stamps;
import dev.conch.flow.batched.channel.Watermark;
import dev.conch.flow.batched.checkpoint.Barriers;
import dev.conch.storm.internal.conversation.BoltConversation;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.storm.internal.conversation.Input;
import dev.conch.storm.internal.conversation.InputRun;
import dev.conch.storm.internal.task.BoltHost;
import dev.conch.storm.internal.task.ChildSpec;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.internal.PackedRows;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bolt's child in the batched delivery. All of it happens in the supervisor's turns. */
final class ChildStage extends BoltHost implements Stage, Barriers.Contents {
  private final BatchExchange exchange;
  private final StateChanges changes;
  private final @Nullable KeyedTime time;
  private final boolean stamps;
  private final ByteLimit backlogBytes;
  private final InputStreamInfo ticks;
  private List<Input> lastAnchors = List.of();
  private @Nullable Anchor lastAnchor;
  private long now;
  private long dueAt;

  /** Whether the last look at the queue ended at packed tuples. */
  private boolean stoppedAtRun;

  private long failuresSeen;

  ChildStage(ChildSpec spec, StageSetup setup) {
    this(spec, setup, setup.take(StateStore.Table.ENTRIES));
  }

  private ChildStage(ChildSpec spec, StageSetup setup, Map<String, String> entries) {
    super(spec, true, entries, setup.conf(), setup.task(), setup.collector());
    List<InputStreamInfo> inputs = handshake.offer().inputs();
    ticks = inputs.get(inputs.size() - 1);
    exchange = new BatchExchange(inputs, setup, supervisor::wake);
    changes = new StateChanges(setup);
    stamps = setup.stamps();
    time =
        spec.stateful
            ? new KeyedTime(spec, handshake.offer(), entries.keySet(), setup, exchange, changes)
            : null;
    backlogBytes = new ByteLimit(Math.min(settings.bufferBytes(), 16 << 20));
    supervisor.start(conversation);
  }

  @Override
  public BatchExchange exchange() {
    return exchange;
  }

  @Override
  public void wake() {
    supervisor.wake();
  }

  @Override
  protected void stopped() {
    exchange.close();
  }

  @Override
  public void tick(List<@Nullable Object> values) {
    exchange.request(
        () ->
            conversation.offer(
                new Input(new InputTuple(ticks, InputStreamInfo.SYSTEM_TASK, values), false)));
    wake();
  }

  @Override
  public void flush() {
    exchange.request(conversation::flush);
    wake();
  }

  @Override
  public void stopTicks() {
    exchange.request(conversation::stopTicks);
    wake();
  }

  @Override
  public void beforeTurn(long turnAt) {
    now = turnAt;
    exchange.receiver.setTime(now);
    exchange.receive();
    boolean mayWork = exchange.mayWork(now);
    conversation.setPaused(!mayWork || exchange.sender.isFull(), now);
    long reach = Stamps.NO_TIME;
    if (time != null) {
      time.sweep();
      mayWork = mayWork && time.expire(conversation, now);
      reach = time.reach();
    }
    stoppedAtRun = false;
    int capacity = mayWork ? conversation.capacity() : 0;
    // Two inputs always fit, so that the child works on one while the next is on its way.
    for (long backlog = conversation.backlogSize();
        backlog < capacity && (backlog < 2 || !backlogBytes.isReachedBy(backlog));
        backlog++) {
      Element timer = time == null ? null : time.pollTimer(reach);
      if (timer == null && conversation.takesRuns() && exchange.receiver.isNextPacked(now)) {
        stoppedAtRun = true;
        conversation.offerRuns(
            exchange.receiver.pollPacked(roomForRuns(), BoltConversation.MAX_RUN_BYTES));
        dueAt = exchange.receiver.dueAt();
        return;
      }
      Element element = timer != null ? timer : exchange.receiver.poll(now);
      if (element == null) {
        dueAt = exchange.receiver.dueAt();
        return;
      }
      backlogBytes.add(element.bytes());
      conversation.offer(element);
    }
    dueAt = Long.MAX_VALUE;
  }

  @Override
  public boolean afterTurn() {
    TaskStatus status = conversation.status();
    if (exchange.receiver.isInOutage()) {
      status = status.withOutage(TaskStatus.Outage.SERVICE);
    }
    Watermark watermark = exchange.receiver.watermarks.settled();
    if (time != null) {
      time.sweep();
      watermark = time.holdBack(watermark);
      status = status.withInFlight(status.inFlight() + (time.hasWork() ? 1 : 0));
      dueAt = Math.min(dueAt, time.dueAt(now));
    }
    exchange.setWatermark(watermark);
    dueAt = Math.min(dueAt, exchange.send(this, status, now));
    // A failure, or a refused input, may have come since the queue was looked at.
    return exchange.hasNews() || failedInTurn() || (stoppedAtRun && roomForRuns() > 0);
  }

  private int roomForRuns() {
    return conversation.roomForRuns(exchange.receiver.queued());
  }

  private boolean failedInTurn() {
    boolean failed = exchange.receiver.failed() != failuresSeen;
    failuresSeen = exchange.receiver.failed();
    return failed;
  }

  @Override
  public long dueAt() {
    return dueAt;
  }

  @Override
  public List<Integer> route(Effect.Output output) {
    return exchange.sender.route(output.stream(), output.emit().values(), output.emit().task());
  }

  @Override
  public List<Integer> emit(Effect.Output output) {
    if (time != null && output.stream().equals(InputStreamInfo.TIMER_STREAM)) {
      time.setTimer(output.anchors(), (Instant) requireNonNull(output.emit().values().get(0)));
      return List.of();
    }
    Anchor anchor = anchorOf(output.anchors());
    List<Integer> tasks = output.tasks();
    PackedRows rows = output.rows();
    if (rows != null) {
      long bytes = output.bytes() / rows.size();
      for (int i = 0; i < rows.size(); i++) {
        exchange.sender.emit(output.stream(), rows.get(i), bytes, anchor, 0);
      }
    } else if (tasks == null) {
      exchange.sender.emit(
          output.stream(), output.emit().values(), output.bytes(), anchor, output.emit().task());
    } else {
      exchange.sender.emitTo(
          tasks, output.stream(), output.emit().values(), output.bytes(), anchor);
    }
    // An emit that asks for its tasks was told when it was routed.
    return List.of();
  }

  @SuppressWarnings("ReferenceEquality") // The emits of one input share their list.
  private @Nullable Anchor anchorOf(List<Input> anchors) {
    if (anchors != lastAnchors || anchors.isEmpty()) {
      lastAnchors = anchors;
      if (stamps) {
        exchange.sender.stamp(Stamps.ofEmit(anchors, exchange.sender.watermark().time()));
      }
      lastAnchor =
          anchors.isEmpty()
              ? null
              : anchors.size() == 1 && anchors.get(0).isTracked()
                  ? (Element) anchors.get(0)
                  : Anchor.all(
                      anchors.stream().filter(Input::isTracked).map(Element.class::cast).toList());
    }
    return lastAnchor;
  }

  @Override
  public void changed(Map<String, @Nullable String> commit) {
    changes.add(commit);
    if (time != null) {
      time.changed(commit);
    }
  }

  @Override
  public void checkTimer(List<Input> anchors) {
    requireNonNull(time).checkTimer(anchors);
  }

  @Override
  public boolean isDrained() {
    return conversation.isDrained();
  }

  @Override
  public Barriers.@Nullable Cut cut() {
    List<Input> unfinished = conversation.unfinished();
    return unfinished == null
        ? null
        : changes.cut(
            unfinished.stream()
                .filter(Element.class::isInstance)
                .map(Element.class::cast)
                .toList());
  }

  @Override
  public void ack(Input input) {
    exchange.receiver.ack((Element) input);
  }

  @Override
  public void ack(InputRun run, int count, long firstId) {
    exchange.receiver.ack(run, count, firstId);
  }

  @Override
  public boolean takesPackedRows() {
    return true;
  }

  @Override
  public void fail(Input input, @Nullable String error) {
    exchange.receiver.fail((Element) input, error, now);
  }
}
