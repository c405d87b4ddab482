package dev.conch.storm.internal.conversation;

import dev.conch.connector.Fault;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Containers;
import dev.conch.wire.Form;
import dev.conch.wire.Ids;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.ToChild;
import dev.conch.wire.Weigher;
import dev.conch.wire.internal.PackedInputs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a bolt's current child has been sent, and has not finished with. Each child has its own. */
final class Pipeline {
  /** Batches stay well under the frame limit, and so do the replies of a bolt that relays them. */
  private static final long MAX_BATCH_WEIGHT = 4 << 20;

  /** Host and child each walk through a batch's lists and maps, which is quicker in the cache. */
  private static final int MAX_BATCH_CONTAINERS = 2048;

  /** A concurrent child has some in hand for each handler, as inputs of one key must wait. */
  static final int INPUTS_PER_HANDLER = 4;

  final HeldInputs held;
  final Heartbeats heartbeats = new Heartbeats();
  final Window window;
  final SentRuns runs = new SentRuns();

  /** It has answered an input before the heartbeat that came first. */
  boolean ignoresHeartbeats;

  private final BoltConversation conversation;
  private final Ticks ticks;
  private final long firstInputId;
  private long nextInputId;
  private long nextSystemId;
  private long lastTickPosition;
  private @Nullable Input lastTick;
  private long lastHeartbeatAt;
  private boolean flushing;

  /** Ids are never used twice, so they go on from those of the {@code previous} child. */
  Pipeline(BoltConversation conversation, Ticks ticks, @Nullable Pipeline previous) {
    this.conversation = conversation;
    this.ticks = ticks;
    held = new HeldInputs(conversation.settings.bufferBytes());
    window = new Window(conversation.window(), conversation.form(), conversation.effects);
    nextInputId = previous == null ? 1 : previous.nextInputId;
    nextSystemId = previous == null ? -1 : previous.nextSystemId;
    firstInputId = nextInputId;
  }

  /** Sends as many of these inputs and ticks as the window has room for. */
  void send(Deque<Input> queue, long now) {
    fill(queue, true, now);
  }

  /** The same, but unless it is {@code hurried} a batch may wait to fill. Returns until when. */
  long fill(Deque<Input> queue, boolean hurried, long now) {
    ConversationSettings.Batching batching = conversation.settings.batching();
    if (batching.size() > 0) {
      for (Iterator<Input> newestFirst = queue.descendingIterator(); newestFirst.hasNext(); ) {
        Input input = newestFirst.next();
        if (input.waitsSince <= now) {
          break;
        }
        input.waitsSince = now;
      }
    }
    for (int room = room(queue.size()); room > 0; room = room(queue.size())) {
      if (queue.size() < batching.size() && !hurried) {
        long dueAt = Math.min(now, queue.element().waitsSince) + batching.patience();
        // While the child is busy, waiting costs nothing.
        if (dueAt > now || unfinished() >= conversation.concurrency()) {
          return dueAt > now ? dueAt : Conversation.NEVER;
        }
      }
      if (ticks.matches(queue.element().tuple)) {
        tick(queue.remove(), now);
        continue;
      }
      List<Input> batch = nextBatch(queue, room);
      if (!batch.isEmpty()) {
        sendInputs(batch, now);
      }
    }
    return Conversation.NEVER;
  }

  /** How many of so many waiting inputs may go in the next batch. */
  private int room(int waiting) {
    int size = conversation.settings.batching().size();
    int concurrency = conversation.concurrency();
    if (size == 0 && concurrency == 1) {
      return window.room(waiting);
    }
    int wanted = size == 0 ? INPUTS_PER_HANDLER * concurrency : (concurrency + 1) * size;
    int free = Math.min(wanted - unfinished(), conversation.window() - window.unworked());
    if (size == 0) {
      return Math.max(Math.min(free, waiting), window.room(waiting));
    }
    int batch = Math.min(waiting, Math.min(size, conversation.window()));
    return free >= batch ? batch : 0;
  }

  /** How many inputs the child works on or has still to start. */
  int unfinished() {
    return conversation.concurrency() == 1
        ? window.unworked()
        : Math.min(window.unworked(), held.undecided());
  }

  /** Takes inputs up to the next tick, and fails those that the child could not read. */
  private List<Input> nextBatch(Deque<Input> queue, int room) {
    Weigher weigher = conversation.weigher();
    long maxWeight = conversation.limits().maxFrameBytes() / 2;
    long roomForContainers = Long.MAX_VALUE;
    if (conversation.settings.batching().size() == 0) {
      maxWeight = Math.min(MAX_BATCH_WEIGHT, maxWeight);
      roomForContainers = MAX_BATCH_CONTAINERS;
    }
    List<Input> batch = new ArrayList<>(room);
    long weight = 0;
    while (batch.size() < room && !queue.isEmpty() && !ticks.matches(queue.element().tuple)) {
      Input input = queue.element();
      InputStreamInfo source = input.tuple.source();
      try {
        weight += weigher.weigh(source.stream(), input.tuple.values());
        roomForContainers -= containersIn(input.tuple.values());
        if ((weight > maxWeight || roomForContainers < 0) && !batch.isEmpty()) {
          break;
        }
        batch.add(input);
      } catch (ValueException e) {
        String refusal =
            "refused an input from '%s' on stream '%s': %s"
                .formatted(
                    source.component(),
                    source.stream().name(),
                    e.message(conversation.settings.showValues()));
        conversation.report(Fault.Kind.REFUSED, refusal);
        conversation.verdicts.fail(input, refusal);
      }
      queue.remove();
    }
    return batch;
  }

  /** Counts lists and maps at any depth, which the weigher has bounded. */
  private static long containersIn(Collection<?> values) {
    long count = 0;
    for (Object value : values) {
      Map<?, ?> map = Containers.map(value);
      Collection<?> parts = map == null ? Containers.collection(value) : map.values();
      count += parts == null ? 0 : 1 + containersIn(parts);
    }
    return count;
  }

  /** Sends these as one batch. */
  void sendRuns(List<InputRun> some, long now) {
    PackedInputs tuples = new PackedInputs(some.stream().map(InputRun::tuples).toList());
    List<Input> slots = Arrays.asList(new Input[tuples.size()]);
    int at = 0;
    for (InputRun run : some) {
      int size = run.tuples().rows().size();
      runs.add(run, nextInputId + at, window.sent() + at, slots.subList(at, at + size));
      at += size;
    }
    sendBatch(new ToChild.Batch(nextInputId, tuples), slots, now);
    nextInputId += at;
  }

  void unpackRuns() {
    runs.unpack(held);
  }

  private void sendInputs(List<Input> inputs, long now) {
    unpackRuns();
    long firstId = nextInputId;
    List<InputTuple> tuples = new ArrayList<>(inputs.size());
    for (Input input : inputs) {
      input.id = nextInputId++;
      input.worked = false;
      input.emitted = false;
      input.passedOn = false;
      input.retry = null;
      input.made = 0;
      input.madeByHandler = 0;
      held.add(input);
      tuples.add(input.tuple);
    }
    sendBatch(new ToChild.Batch(firstId, tuples), inputs, now);
  }

  /** Sends one of Storm's ticks or, with null, one of the host's. */
  void tick(@Nullable Input offered, long now) {
    InputTuple fromStorm = offered == null ? null : offered.tuple;
    lastTick = offered;
    sendBatch(
        new ToChild.Batch(nextSystemId--, List.of(ticks.tuple(fromStorm, conversation.form()))),
        List.of(),
        now);
    lastTickPosition = window.sent();
  }

  private void sendBatch(ToChild.Batch batch, List<Input> inputs, long now) {
    startClock(now);
    conversation.noteWorkGiven();
    conversation.send(batch);
    window.add(inputs, now);
    if (conversation.form() != Form.BATCHED && !ignoresHeartbeats) {
      heartbeat(false, now);
    }
  }

  /** Only the batched form has a flush. */
  void flush(long now) {
    if (conversation.form() == Form.BATCHED) {
      startClock(now);
      flushing = true;
      heartbeat(true, now);
    }
  }

  /**
   * Asks an idle child for a sign of life once a second, so that a hang is found before work comes.
   */
  long keepAlive(long now) {
    if (owed() != null && !heartbeats.inDoubt()) {
      return Conversation.NEVER;
    }
    long dueAt = Math.max(lastHeartbeatAt, conversation.lastProgress()) + Conversation.SECOND;
    if (now < dueAt) {
      return dueAt;
    }
    startClock(now);
    heartbeat(false, now);
    return now + Conversation.SECOND;
  }

  void heartbeat(boolean flush, long now) {
    conversation.send(new ToChild.Heartbeat(nextSystemId--, flush));
    heartbeats.add(window.sent(), nextInputId);
    lastHeartbeatAt = now;
  }

  private void startClock(long now) {
    if (owed() == null) {
      conversation.restartClock(now);
    }
  }

  /** Takes a sync, and returns how many tuples the child is now known to have worked through. */
  long synced(boolean afterError) {
    long worked = heartbeats.answered(afterError);
    flushing &= !heartbeats.isEmpty();
    return worked;
  }

  /** What the child owes the host, in words, or null if it owes nothing. */
  @Nullable String owed() {
    if (window.unworked() > 0) {
      return "it to work through "
          + window.unworked()
          + (window.unworked() == 1 ? " input" : " inputs");
    } else if (ignoresHeartbeats) {
      return held.undecided() > 0 ? "an ack, since it answers no heartbeats" : null;
    }
    return heartbeats.isEmpty() ? null : "an answer to a heartbeat";
  }

  boolean isFlushing() {
    return flushing;
  }

  boolean isBusy() {
    return window.unworked() > 0 || flushing;
  }

  boolean isTicking() {
    return lastTickPosition > window.worked();
  }

  /** The one of Storm's ticks that the child has not worked through, if any. */
  @Nullable Input unworkedTick() {
    return isTicking() ? lastTick : null;
  }

  long inputsGiven() {
    return nextInputId - firstInputId;
  }

  long inputsEverGiven() {
    return nextInputId;
  }

  String describeUnheld(long id) {
    return id == Ids.UNKNOWN || id >= nextInputId
        ? "an id that the host never sent"
        : "input " + id + ", which was already acked or failed";
  }
}
