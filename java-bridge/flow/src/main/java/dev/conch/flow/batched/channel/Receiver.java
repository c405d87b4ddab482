package dev.conch.flow.batched.channel;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.Fault;
import dev.conch.storm.internal.conversation.InputRun;
import dev.conch.storm.internal.conversation.Retries;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Queues the tuples of a task's batches, tries those that fail again, and reports their ends. */
public final class Receiver {
  /** Says which of a task's inputs another task's stream is. */
  public interface Inputs {
    InputStreamInfo of(int task, String stream);
  }

  public final Watermarks watermarks = new Watermarks();

  private final String component;
  private final Inputs inputs;
  private final long maxRetryBytes;
  private final Consumer<Fault> faults;
  private final Map<Integer, InChannel> channels = new LinkedHashMap<>();
  private final List<Map.Entry<Integer, ChannelMessage>> answers = new ArrayList<>();
  private final List<Runnable> behindBarrier = new ArrayList<>();
  private final InputQueue queue = new InputQueue();
  private final Map<Integer, ChannelMessage.Barrier> barriers = new HashMap<>();
  private final Set<Element> settingAside = new LinkedHashSet<>();
  private final Retries<Element> retries;
  private @Nullable String lastError;
  private long now;
  private long retryBytes;
  private @Nullable BiConsumer<Element, String> setAside;
  private boolean broken;
  private long received;
  private long acked;
  private long failed;
  private boolean anyTracked;

  /** Once failed tuples take {@code maxRetryBytes}, no new ones are started. */
  public Receiver(
      String component,
      Inputs inputs,
      int maxFailures,
      boolean waitsOutOutages,
      long maxRetryBytes,
      Consumer<Fault> faults) {
    this.component = component;
    this.inputs = inputs;
    this.retries =
        new Retries<>(
            maxFailures,
            Retries.FIRST_PAUSE,
            waitsOutOutages,
            () -> faults.accept(Fault.everyRecordFails(lastError)));
    this.maxRetryBytes = maxRetryBytes;
    this.faults = faults;
  }

  /**
   * For checkpoints. {@code setAside} gets each tuple that is given up and names its records, with
   * the cause. {@link #wasSetAside} must follow.
   */
  public void makeStrict(BiConsumer<Element, String> setAside) {
    this.setAside = setAside;
  }

  public void hear(int from, ChannelMessage.Batch batch) {
    if (setAside != null) {
      hearStrictly(from, batch);
      return;
    }
    if (batch.sequence() == 0) {
      channels.put(from, new InChannel(from, batch.generation()));
    }
    InChannel channel = channels.get(from);
    boolean inOrder = channel != null && channel.accept(batch);
    if (!inOrder) {
      answers.add(Map.entry(from, new ChannelMessage.Reset(batch.generation())));
    }
    for (ChannelMessage.Run run : batch.runs()) {
      // After a gap the tracked tuples come again from their source. Others have only this chance.
      if (inOrder || !run.tracked()) {
        enqueue(inOrder ? requireNonNull(channel) : new InChannel(from, batch.generation()), run);
      }
    }
    watermarks.hear(from, batch.watermark());
  }

  private void hearStrictly(int from, ChannelMessage.Batch batch) {
    long generation = batch.generation();
    InChannel channel = channels.computeIfAbsent(from, task -> InChannel.greeted(task, generation));
    if (batch.sequence() == 0 && channel.generation == generation) {
      answers.add(
          Map.entry(from, new ChannelMessage.Receipt(generation, 0, 0, List.of(), Map.of())));
    } else if (broken || !channel.accept(batch)) {
      broken = true;
    } else if (barriers.containsKey(from)) {
      behindBarrier.add(() -> take(channel, batch));
    } else {
      take(channel, batch);
    }
  }

  private void take(InChannel channel, ChannelMessage.Batch batch) {
    batch.runs().forEach(run -> enqueue(channel, run));
    watermarks.hear(channel.task, batch.watermark());
    if (batch.barrier() != ChannelMessage.Barrier.NONE) {
      barriers.put(channel.task, batch.barrier());
    }
  }

  private void enqueue(InChannel channel, ChannelMessage.Run run) {
    queue.add(
        channel, inputs.of(channel.task, run.stream()), run, watermarks.add(run.rows().size()));
    anyTracked |= run.tracked();
    received += run.rows().size();
  }

  /** Takes a tuple out of a checkpoint. */
  public Element restore(InputTuple tuple, long[] stamp) {
    Element element = Element.own(tuple, stamp, watermarks.add(0));
    queue.restore(element);
    return element;
  }

  public boolean isBroken() {
    return broken;
  }

  /** The barriers of the next checkpoint that have come so far, one for each sender. */
  public Collection<ChannelMessage.Barrier> barriers() {
    return barriers.values();
  }

  /** Whether every tuple before the barriers has had its first attempt. */
  public boolean isAtBarrier() {
    return queue.size() == 0;
  }

  /** Goes on past the barriers, and returns the tuples before them that it has not let go of. */
  public List<Element> passBarrier() {
    barriers.clear();
    List<Element> unfinished = new ArrayList<>(settingAside);
    retries.items().forEach(unfinished::add);
    unfinished.addAll(queue.all());
    behindBarrier.forEach(Runnable::run);
    behindBarrier.clear();
    return unfinished;
  }

  /** The next tuple to work on, or null if none is due. */
  public @Nullable Element poll(long now) {
    Element retry = retries.poll(now);
    if (retry != null) {
      retryBytes -= retry.bytes();
      return retry;
    }
    return retryBytes >= maxRetryBytes ? null : queue.poll();
  }

  /** Whether the next tuple to work on came packed, so that it can be taken as part of a run. */
  public boolean isNextPacked(long now) {
    return queue.isNextPacked() && dueAt() > now && retryBytes < maxRetryBytes;
  }

  public List<InputRun> pollPacked(int mostTuples, long mostBytes) {
    return queue.pollPacked(mostTuples, mostBytes);
  }

  /** Gives the time of the acks that follow, which tells a bad tuple from an outage. */
  public void setTime(long time) {
    now = time;
  }

  public void ack(InputRun run, int count, long id) {
    retries.passed(null, id, now);
    acked += count;
    ((Slice) run).ack(count);
  }

  public void ack(Element element) {
    retries.passed(element, element.id(), now);
    acked++;
    element.dropValues();
    element.settle(Outcome.DONE);
  }

  /** Tries a tuple again after a pause or, if it has failed too often, gives it up. */
  public void fail(Element element, @Nullable String error, long now) {
    failed++;
    int failures = element.failures + 1;
    lastError = error;
    if (retries.failed(element, element.id(), element.nextAttempt(), now)) {
      retryBytes += element.bytes();
      return;
    }
    String cause =
        "given up after %d %s (conch.max.failures) in '%s'%s"
            .formatted(
                failures,
                failures == 1 ? "failure" : "failures",
                component,
                error == null ? "" : ": " + error);
    giveUp(element, cause);
  }

  /** Gives up a tuple that no other attempt would help. */
  public void refuse(Element element, String error) {
    failed++;
    retries.forget(element);
    giveUp(element, "given up in '" + component + "': " + error);
  }

  private void giveUp(Element element, String cause) {
    if (setAside != null && Stamps.hasOrigins(element.stamp)) {
      settingAside.add(element);
      retryBytes += element.bytes();
      setAside.accept(element, cause);
      return;
    } else if (!element.isTracked() || element.channel.task == 0) {
      faults.accept(
          new Fault(
              Fault.Kind.GIVEN_UP,
              "a tuple from '"
                  + element.tuple().source().component()
                  + "' with no source record: "
                  + cause));
    }
    element.settle(new Outcome(false, cause));
  }

  public void wasSetAside(Element element) {
    settingAside.remove(element);
    retryBytes -= element.bytes();
    element.settle(Outcome.DONE);
  }

  /** How many tuples wait for their first attempt or their next, or to be set aside. */
  public long waiting() {
    return queue.size() + retries.size() + settingAside.size();
  }

  /** How many wait for their first. */
  public long queued() {
    return queue.size();
  }

  /** When the next retry is due. */
  public long dueAt() {
    return retries.dueAt();
  }

  public boolean isInOutage() {
    return retries.isInLastingOutage();
  }

  public long received() {
    return received;
  }

  public boolean anyTracked() {
    return anyTracked;
  }

  public long acked() {
    return acked;
  }

  public long failed() {
    return failed;
  }

  /** Sends the receipts and resets that are due. */
  public void flush(BiConsumer<Integer, ChannelMessage> transport) {
    answers.forEach(answer -> transport.accept(answer.getKey(), answer.getValue()));
    answers.clear();
    for (InChannel channel : channels.values()) {
      ChannelMessage receipt = channel.receipt();
      if (receipt != null) {
        transport.accept(channel.task, receipt);
      }
    }
  }
}
