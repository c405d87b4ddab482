package dev.conch.flow.batched;

import static java.util.Objects.requireNonNullElse;

import dev.conch.connector.Fault;
import dev.conch.connector.Source;
import dev.conch.connector.SourceRecord;
import dev.conch.connector.TaskStatus;
import dev.conch.flow.PendingRecord;
import dev.conch.flow.PendingRecords;
import dev.conch.flow.batched.channel.Outcome;
import dev.conch.flow.batched.channel.RecordAnchor;
import dev.conch.flow.batched.channel.Sender;
import dev.conch.flow.batched.channel.Stamps;
import dev.conch.flow.batched.channel.Watermark;
import dev.conch.flow.batched.checkpoint.Barriers;
import dev.conch.flow.batched.time.EventTime;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/** A source in the batched delivery. It replays a record only if some of its tuples were lost. */
final class SourceStage extends ThreadStage implements ControlledStage {
  /** A batch is sent once it is this large, so that the next task can start on it. */
  private static final int MAX_TURN_RECORDS = 2048;

  private static final long MAX_TURN_BYTES = 1 << 20;

  /** At the cap, filling each bit of room at once would make every batch downstream a small one. */
  private static final long ROOM_WAIT_NANOS = 20_000_000;

  /** A connector's outage begins with no news. */
  private static final long IDLE_NANOS = 200_000_000;

  private final class Sent extends RecordAnchor {
    private final PendingRecord record;

    Sent(PendingRecord record) {
      this.record = record;
    }

    @Override
    protected void ended(Outcome how) {
      String cause = how.givenUp();
      if (how.lost()) {
        failed++;
        records.lost(record);
      } else if (cause != null) {
        failed++;
        records.giveUp(record, cause);
      } else {
        acked++;
        records.acked(record);
      }
    }
  }

  private final Source source;
  private final String stream;
  private final PendingRecords records;
  private final SourceControl control;
  private final @Nullable SourceTime time;
  private final boolean stamps;
  private final boolean tracking;
  private volatile boolean full;
  private volatile boolean hasRead;
  private boolean active = true;
  private boolean starved;
  private long resumeAt;
  private long acked;
  private long failed;

  SourceStage(Source source, StageSetup setup) {
    super(List.of(), setup);
    this.source = source;
    stream = source.stream().wireName();
    records = new PendingRecords(source, context.withEncodedText());
    meter.watchLag(records.reader()::lag);
    control = new SourceControl(exchange, this::wake);
    stamps = setup.stamps();
    EventTime eventTime = setup.timing().source();
    time =
        eventTime == null
            ? null
            : new SourceTime(
                eventTime, setup, requireNonNullElse(context.positions(), Map.of()), exchange);
    tracking =
        !(setup.conf().get(Config.TOPOLOGY_ACKER_EXECUTORS) instanceof Number ackers
            && ackers.intValue() == 0);
  }

  @Override
  public SourceControl control() {
    return control;
  }

  @Override
  public boolean isFull() {
    return full;
  }

  @Override
  long turn(long now) {
    // A reader starts active, and reads ahead while Storm connects the workers.
    boolean wanted = control.isActive();
    if (wanted != active && (wanted || control.isStopped() || hasRead)) {
      active = wanted;
      records.reader().setActive(active);
    }
    starved = false;
    boolean gathersRoom = now < resumeAt && records.isNearlyFull();
    boolean more = wanted && !gathersRoom && exchange.mayWork(now) && emit(now);
    if (!gathersRoom) {
      resumeAt = records.isFull() ? now + ROOM_WAIT_NANOS : 0;
    }
    hasRead = exchange.sender.emittedInAll() > 0;
    TaskStatus own = records.status();
    full = records.isFull();
    boolean ended = control.hasEnded(own.finished(), true);
    if (time == null) {
      exchange.setWatermark(ended ? Watermark.END : Watermark.UNTIMED);
    } else {
      exchange.setWatermark(time.advance(records.reader(), starved, ended, now));
      time.pace(records.reader());
    }
    long dueAt = control.advance(own.held(), now);
    TaskStatus status =
        new TaskStatus(
            null,
            0,
            own.held(),
            control.isStopped() || own.finished(),
            own.outage(),
            own.progress());
    dueAt = Math.min(dueAt, exchange.send(this, status, acked, failed, now));
    return more ? now : Math.min(dueAt, gathersRoom ? resumeAt : now + IDLE_NANOS);
  }

  @Override
  public Barriers.@Nullable Cut cut() {
    Map<String, @Nullable String> position = records.reader().position();
    if (position != null && time != null) {
      position = new HashMap<>(position);
      time.clock.addTo(position);
    }
    return cutAt(position);
  }

  @Override
  public void committed() {
    records.reader().checkpointed();
  }

  @Override
  public void abandon() {
    super.abandon();
    if (hasRead && !source.canRewind()) {
      context
          .faults()
          .accept(
              new Fault(
                  Fault.Kind.UNRECOVERABLE,
                  "the topology must go back to a checkpoint, but a pipe cannot be read again"));
    }
  }

  /** Returns whether it has stopped only to send a batch. */
  private boolean emit(long now) {
    Sender sender = exchange.sender;
    long bytes = 0;
    for (int count = 0; count < MAX_TURN_RECORDS && bytes < MAX_TURN_BYTES; count++) {
      PendingRecord next = sender.isFull() ? null : records.next(now);
      if (next == null) {
        starved = !sender.isFull() && !records.isFull();
        return false;
      }
      bytes += next.record().bytes();
      try {
        emit(next);
      } catch (ValueException e) {
        failed++;
        records.reject(next, e.message(Setting.SHOW_VALUES.in(context.conf())));
      }
    }
    return true;
  }

  private void emit(PendingRecord next) throws ValueException {
    SourceRecord record = next.record();
    long at = time == null ? Stamps.NO_TIME : time.spec.of(record);
    if (time != null && next.late == null) {
      next.late = time.clock.isLate(record.split(), at);
    }
    String onStream = stream;
    if (time != null && Boolean.TRUE.equals(next.late)) {
      onStream = time.spec.lateStream();
      if (onStream == null) {
        throw new ValueException(
            "it is late: its time is more than 'lag' behind the newest before it");
      }
    }
    if (stamps) {
      exchange.sender.stamp(Stamps.of(at, context.component(), record));
    }
    Sent sent = new Sent(next);
    exchange.sender.emit(onStream, record.values(), record.bytes(), tracking ? sent : null, 0);
    sent.release(Outcome.DONE);
  }

  @Override
  void closeConnector() throws InterruptedException {
    records.reader().close();
  }
}
