package dev.conch.flow;

import dev.conch.connector.Fault;
import dev.conch.connector.Source;
import dev.conch.connector.SourceReader;
import dev.conch.connector.SourceRecord;
import dev.conch.connector.TaskContext;
import dev.conch.connector.TaskStatus;
import dev.conch.storm.internal.conversation.Retries;
import dev.conch.streams.internal.Setting;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the records that a source has under way, replays those that fail, and gives up those that
 * keep failing. One thread drives it, and ends each record from {@link #next} with one call of
 * {@link #acked}, {@link #failed}, {@link #lost}, {@link #giveUp} or {@link #reject}. Times are
 * nanoseconds from any start.
 *
 * <p>A bolt that fails a tuple has judged it. A timeout mostly says that something downstream is
 * away. So for an unbounded source it counts only against a record that suffers it alone: while
 * later records are acked, and hardly any other is timing out.
 */
public final class PendingRecords {
  static final int MOST_LONE_TIMEOUTS = 10;

  private static final int MOST_COMPANIONS = 4;
  private static final int MOST_WAITING = 10_000;

  /** Bolts may hold many records at once, so a source may keep this much of the heap for replay. */
  private static final int HEAP_PARTS = 24;

  private final SourceReader reader;
  private final int maxPending;
  private final long maxBytes;
  private final long timeout;
  private final Retries<PendingRecord> replays;
  private long sends;
  private long lastSeenAt;
  private long pending;
  private long bytes;
  private long replayed;
  private long givenUp;
  private long newestAckedSend = Long.MIN_VALUE;
  private int timingOut;

  /** Opens the source. */
  public PendingRecords(Source source, TaskContext context) {
    Map<String, Object> conf = context.conf();
    int cap = number(conf, "topology.max.spout.pending", 0);
    maxPending = cap > 0 ? cap : Integer.MAX_VALUE;
    maxBytes = Math.max(context.bufferBytes(), Runtime.getRuntime().maxMemory() / HEAP_PARTS);
    boolean unbounded = source.isUnbounded();
    // Storm does not say why a tuple failed, so its age must. Storm's timer is not exact.
    timeout =
        unbounded && !Boolean.FALSE.equals(conf.get("topology.enable.message.timeouts"))
            ? TimeUnit.SECONDS.toNanos(number(conf, "topology.message.timeout.secs", 30)) / 10 * 9
            : Long.MAX_VALUE;
    replays =
        new Retries<>(
            Setting.MAX_FAILURES.in(conf),
            unbounded ? Retries.FIRST_PAUSE : 0,
            unbounded && Setting.WAIT_OUT_OUTAGES.in(conf),
            () -> context.faults().accept(Fault.everyRecordFails(null)));
    reader = source.open(context);
  }

  private static int number(Map<String, Object> conf, String key, int usual) {
    Object value = conf.get(key);
    return value == null ? usual : Integer.parseInt(value.toString());
  }

  /** For activating and closing it. Records are taken and ended through this class. */
  public SourceReader reader() {
    return reader;
  }

  /** Whether no new record may start until another has ended. */
  public boolean isFull() {
    return pending >= maxPending || bytes >= maxBytes;
  }

  /** Whether less than a quarter of the cap is free. */
  public boolean isNearlyFull() {
    return pending > maxPending - maxPending / 4;
  }

  /** A replay that is due, or else a new record. Null if there is neither, or no room. */
  public @Nullable PendingRecord next(long now) {
    lastSeenAt = now;
    if (pending >= maxPending) {
      return null;
    }
    PendingRecord next = dueReplay(now);
    if (next == null) {
      SourceRecord read = bytes < maxBytes && replays.size() < MOST_WAITING ? reader.poll() : null;
      if (read == null) {
        return null;
      }
      bytes += read.bytes();
      next = new PendingRecord(read);
    }
    pending++;
    next.sentAt = now;
    next.order = sends++;
    return next;
  }

  private @Nullable PendingRecord dueReplay(long now) {
    PendingRecord first;
    while ((first = replays.poll(now)) != null) {
      if (!reader.isRevoked(first.record())) {
        replayed++;
        return first;
      }
      forget(first);
      reader.done(first.record());
    }
    return null;
  }

  public void acked(PendingRecord sent) {
    replays.passed(sent, sent.order, lastSeenAt);
    newestAckedSend = Math.max(newestAckedSend, sent.sentAt);
    pending--;
    forget(sent);
    reader.done(sent.record());
  }

  /** Replays the record, unless it has now failed too often. */
  public void failed(PendingRecord sent, long now) {
    if (reader.isRevoked(sent.record())) {
      giveUp(sent, "");
    } else if (now - sent.sentAt >= timeout) {
      timedOut(sent, now);
    } else if (replays.failed(sent, sent.order, sent, now)) {
      sent.failures++;
      pending--;
    } else {
      giveUp(
          sent,
          "given up after %d %s (conch.max.failures)"
              .formatted(sent.failures + 1, sent.failures == 0 ? "failure" : "failures"));
    }
  }

  /** Replays the record at once. It was not at fault, so nothing counts against it. */
  public void lost(PendingRecord sent) {
    replay(sent, sent.sentAt);
  }

  /** Has the source report the record and set it aside, unless another task will read it again. */
  public void giveUp(PendingRecord sent, String cause) {
    pending--;
    forget(sent);
    if (reader.isRevoked(sent.record())) {
      reader.done(sent.record());
    } else {
      givenUp++;
      reader.giveUp(sent.record(), cause);
    }
  }

  /** Has the source set aside a record that was just read and cannot be sent. */
  public void reject(PendingRecord read, String cause) {
    pending--;
    forget(read);
    givenUp++;
    reader.reject(read.record(), cause);
  }

  private void replay(PendingRecord sent, long dueAt) {
    pending--;
    replays.add(sent, dueAt);
  }

  private void timedOut(PendingRecord sent, long now) {
    if (sent.timeouts++ == 0) {
      timingOut++;
    }
    if (newestAckedSend > sent.sentAt && timingOut - 1 <= MOST_COMPANIONS) {
      sent.loneTimeouts++;
    }
    if (sent.loneTimeouts < MOST_LONE_TIMEOUTS) {
      replay(sent, now + replays.pause(sent.failures + sent.timeouts));
    } else {
      giveUp(
          sent,
          "given up after timing out %d times while later records were acked"
              .formatted(sent.loneTimeouts));
    }
  }

  private void forget(PendingRecord sent) {
    replays.forget(sent);
    bytes -= sent.record().bytes();
    if (sent.timeouts > 0) {
      timingOut--;
    }
  }

  /** The figures of this moment, which the driving thread may publish to others. */
  public TaskStatus status() {
    return new TaskStatus(
        null,
        0,
        pending,
        reader.isExhausted() && replays.size() == 0,
        replays.isInLastingOutage() ? TaskStatus.Outage.SERVICE : reader.outage(),
        new TaskStatus.Progress(reader.bytesRead(), reader.totalBytes(), replayed, givenUp));
  }
}
