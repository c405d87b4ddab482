package dev.conch.connector;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One task's reading of a {@link Source}. One thread drives it, and only {@link #close} waits. Each
 * record that it gives out ends in one call of {@link #done}, {@link #giveUp} or {@link #reject}.
 */
public interface SourceReader {
  /** Event time keeps positions under keys that begin like this, so a reader's must not. */
  String TIME_KEYS = "time:";

  /** How far the reading of one {@link SourceRecord#split} is. */
  enum SplitState {
    /** It will be read only after the others, as a later file is. */
    UNOPENED,
    /** More of its records are waiting, or may be. */
    BEHIND,
    /** All that it has so far was read. */
    CAUGHT_UP
  }

  /**
   * For event time: the splits from which records may yet be polled. Null until they are known. It
   * is asked often.
   */
  default @Nullable Map<Long, SplitState> splits() {
    return Map.of(0L, SplitState.CAUGHT_UP);
  }

  /** Reads little or nothing more of these splits until the next call, since they are far ahead. */
  default void holdBack(Set<Long> splits) {}

  /** The next record, or null if none is ready. A bad record is reported and passed over. */
  @Nullable SourceRecord poll();

  /** The record needs no more work. */
  void done(SourceRecord record);

  /** Reports the record by its place, and sets it aside if the source has somewhere to put it. */
  void giveUp(SourceRecord record, String cause);

  /** As {@link #giveUp}, but reports it as a bad record, of which there can be very many. */
  default void reject(SourceRecord record, String cause) {
    giveUp(record, cause);
  }

  /** Whether another task will read the record again, so that this one should not replay it. */
  default boolean isRevoked(SourceRecord record) {
    return false;
  }

  /**
   * For a checkpoint: where to go on so that exactly the records not polled yet come, as changes to
   * {@link TaskContext#positions}. Null while that is not known, or a bad record that lies before
   * it has yet to be set aside. It is then asked again, with no poll in between.
   */
  default @Nullable Map<String, @Nullable String> position() {
    return Map.of();
  }

  /** The last {@link #position} is in the store. */
  default void checkpointed() {}

  /** A reader starts active. An inactive one need not read ahead. */
  default void setActive(boolean active) {}

  /** Whether {@link #poll} has met the end of the input. */
  default boolean isExhausted() {
    return false;
  }

  /** How much of the input lies behind the last record polled. */
  default long bytesRead() {
    return 0;
  }

  /** The size of the input, or -1 if it is not known. */
  default long totalBytes() {
    return -1;
  }

  /**
   * How many records of the task's splits have yet to be polled, or -1 if that is not known. It can
   * be a few seconds old. Any thread may ask.
   */
  default long lag() {
    return -1;
  }

  /** The service that it is waiting for. Any thread may ask. */
  default TaskStatus.@Nullable Outage outage() {
    return null;
  }

  /** Gives its last commits a few seconds at most. */
  void close() throws InterruptedException;
}
