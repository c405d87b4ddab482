package dev.conch.flow.batched;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.Fault;
import dev.conch.connector.StateStore;
import dev.conch.connector.TaskContext;
import dev.conch.connector.TaskStatus;
import dev.conch.flow.batched.channel.ChannelMessage;
import dev.conch.flow.batched.channel.Receiver;
import dev.conch.flow.batched.channel.Sender;
import dev.conch.flow.batched.channel.Watermark;
import dev.conch.flow.batched.checkpoint.Attempt;
import dev.conch.flow.batched.checkpoint.Barriers;
import dev.conch.flow.batched.checkpoint.StoredInputs;
import dev.conch.storm.internal.task.Backpressure;
import dev.conch.streams.Schema;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Setting;
import dev.conch.wire.InputStreamInfo;
import java.io.IOError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * One task's trade with the others, through Storm. Any thread may {@link #post} and read the
 * status; all else is for the stage's own thread. Storm's executor never waits here, so that
 * receipts always get through: it is the senders that stop, when the receipts show no room.
 */
final class BatchExchange {
  private static final long MIN_CHANNEL_BYTES = 256 << 10;
  private static final long MAX_CHANNEL_BYTES = 8 << 20;

  /** What the stage has published, having taken this many of its requests. */
  private record Snapshot(TaskStatus status, BatchedTask.Counts counts, long requests) {}

  final Sender sender;
  final Receiver receiver;

  /** Null if the topology takes no checkpoints. */
  final @Nullable Barriers barriers;

  private final @Nullable SetAsideThread setAside;
  private final long attempt;

  private final TopologyContext context;
  private final OutputCollector collector;
  private final StormCounters counters;
  private final Queue<Tuple> inbox = new ConcurrentLinkedQueue<>();
  private final Queue<Runnable> requests = new ConcurrentLinkedQueue<>();
  private final AtomicLong requested = new AtomicLong();
  private final List<Map.Entry<Integer, ChannelMessage>> outbox = new ArrayList<>();
  private final Timing timing;
  private BiConsumer<Integer, Long> frontiers = (peer, time) -> {};
  private long requestsTaken;
  private volatile Snapshot published =
      new Snapshot(new TaskStatus("its task to start", 0, 0, false), BatchedTask.Counts.NONE, 0);

  /** A source has no {@code inputs}. */
  BatchExchange(List<InputStreamInfo> inputs, StageSetup setup, Runnable wake) {
    TopologyContext context = setup.task();
    Map<String, Object> conf = setup.conf();
    OutputCollector collector = setup.collector();
    TaskContext connector = setup.connectorContext(wake);
    this.context = context;
    this.collector = collector;
    counters = new StormCounters(context, collector);
    long bufferBytes = Backpressure.bufferBytes(context);
    sender =
        new Sender(StormRoutes.of(context), task -> channelBytes(task, bufferBytes), new Random());
    Map<String, Map<String, InputStreamInfo>> byComponent = new HashMap<>();
    inputs.forEach(
        input ->
            byComponent
                .computeIfAbsent(input.component(), name -> new HashMap<>())
                .put(input.stream().wireName(), input));
    receiver =
        new Receiver(
            context.getThisComponentId(),
            (task, stream) ->
                requireNonNull(
                    requireNonNull(byComponent.get(context.getComponentId(task))).get(stream)),
            Setting.MAX_FAILURES.in(conf),
            Setting.WAIT_OUT_OUTAGES.in(conf),
            bufferBytes,
            connector.faults());
    int senders = StormRoutes.sendersOf(context, context.getThisComponentId());
    timing = setup.timing();
    receiver.watermarks.expect(senders);
    sender.connect(StormRoutes.downstreamTasks(context));
    Checkpointing checkpointing = setup.checkpointing();
    Attempt current = setup.attempt();
    if (checkpointing == null || current == null) {
      attempt = 0;
      barriers = null;
      setAside = null;
      return;
    }
    attempt = current.id;
    SetAsideThread rejects = new SetAsideThread(checkpointing.sources(), connector);
    setAside = rejects;
    sender.makeStrict();
    receiver.makeStrict(
        (element, cause) ->
            rejects.add(
                element.stamp(),
                cause,
                () -> {
                  request(() -> receiver.wasSetAside(element));
                  wake.run();
                }));
    barriers =
        new Barriers(
            current,
            sender,
            receiver,
            restore(inputs, current, checkpointing.schema()),
            senders,
            checkpointing.interval().toNanos());
  }

  private StoredInputs restore(List<InputStreamInfo> inputs, Attempt from, Schema schema) {
    StoredInputs stored =
        new StoredInputs(
            from.id,
            context.getThisTaskIndex(),
            context.getComponentTasks(context.getThisComponentId()).size(),
            StormRoutes.subscriptions(context, inputs));
    try {
      stored.restore(from.take(StateStore.Table.INPUTS), schema, receiver);
      return stored;
    } catch (ValueException e) {
      throw new Fault(
          Fault.Kind.UNRECOVERABLE,
          "the checkpoint has unfinished tuples that do not fit this topology (%s): run the earlier topology until it has finished them"
              .formatted(e.getMessage()));
    }
  }

  void setWatermark(Watermark watermark) {
    if (timing.watermarks()) {
      // Tuples with no time hold none back.
      sender.setWatermark(
          timing.timed() || watermark.supply() == Watermark.Supply.ENDED
              ? watermark
              : Watermark.UNTIMED);
    }
  }

  void onFrontier(BiConsumer<Integer, Long> listener) {
    frontiers = listener;
  }

  /** Sends a message with the next batches. */
  void tell(int task, ChannelMessage message) {
    outbox.add(Map.entry(task, message));
  }

  /** Whether the stage may take inputs, or read records. */
  boolean mayWork(long now) {
    return barriers == null || barriers.mayWork(now);
  }

  void close() {
    if (setAside != null) {
      setAside.stop();
    }
  }

  /** The tasks that send to one task share its buffer. */
  private long channelBytes(int task, long bufferBytes) {
    int senders = StormRoutes.sendersOf(context, context.getComponentId(task));
    return Math.max(MIN_CHANNEL_BYTES, Math.min(MAX_CHANNEL_BYTES, bufferBytes / senders));
  }

  void post(Tuple message) {
    // What is left of an earlier attempt is dropped. A later one sends only greetings so far.
    if (message.getLong(1) == attempt) {
      inbox.add(message);
    }
  }

  /** Has the stage's thread do something, which counts as in flight from now on. */
  void request(Runnable action) {
    requested.incrementAndGet();
    requests.add(action);
  }

  boolean hasNews() {
    return !inbox.isEmpty() || !requests.isEmpty();
  }

  /** Takes all that has come. */
  void receive() {
    for (Tuple tuple = inbox.poll(); tuple != null; tuple = inbox.poll()) {
      ChannelMessage message = MessageValues.read((List<?>) tuple.getValue(0));
      if (message instanceof ChannelMessage.Batch batch) {
        receiver.hear(tuple.getSourceTask(), batch);
      } else if (message instanceof ChannelMessage.Frontier frontier) {
        frontiers.accept(tuple.getSourceTask(), frontier.time());
      } else {
        sender.hear(tuple.getSourceTask(), message);
      }
    }
    for (Runnable action = requests.poll(); action != null; action = requests.poll()) {
      action.run();
      requestsTaken++;
    }
  }

  long send(Barriers.Contents contents, TaskStatus stage, long now) {
    return send(contents, stage, receiver.acked(), receiver.failed(), now);
  }

  /** Publishes the stage's status, sends all that waits, and returns when to be called again. */
  long send(Barriers.Contents contents, TaskStatus own, long acked, long failed, long now) {
    BiConsumer<Integer, ChannelMessage> transport = this::tell;
    long dueAt = barriers == null ? Long.MAX_VALUE : barriers.advance(contents, now, transport);
    dueAt = Math.min(dueAt, sender.flush(now, transport));
    receiver.flush(transport);
    TaskStatus stage =
        barriers == null || barriers.isStarted()
            ? own
            : new TaskStatus(
                "the other tasks to load their checkpoints",
                own.inFlight(),
                own.held(),
                false,
                own.outage(),
                own.progress());
    var counts =
        new BatchedTask.Counts(
            receiver.received(),
            sender.emittedInAll(),
            sender.delivered(),
            acked,
            failed,
            sender.watermarksSent(),
            receiver.watermarks.heard(),
            receiver.anyTracked());
    // First, so that no tuple is ever seen to arrive before it has left.
    published =
        new Snapshot(
            stage.withInFlight(stage.inFlight() + receiver.waiting()), counts, requestsTaken);
    for (Map.Entry<Integer, ChannelMessage> message : outbox) {
      emit(message.getKey(), message.getValue());
    }
    if (!outbox.isEmpty()) {
      collector.flush();
      outbox.forEach(message -> ExecutorThreads.wake(context, message.getKey()));
      outbox.clear();
    }
    return Math.min(dueAt, counters.update(counts, sender, now));
  }

  /** An exception would be taken for the child's fault, and come again in every turn. */
  private void emit(int task, ChannelMessage message) {
    try {
      collector.emitDirect(
          task, BatchedBolt.STREAM, new Values(MessageValues.write(message), attempt));
    } catch (RuntimeException e) {
      throw new IOError(e);
    }
  }

  TaskStatus status() {
    long asked = requested.get();
    Snapshot last = published;
    return last.status()
        .withInFlight(last.status().inFlight() + Math.max(0, asked - last.requests()));
  }

  BatchedTask.Counts counts() {
    return published.counts();
  }
}
