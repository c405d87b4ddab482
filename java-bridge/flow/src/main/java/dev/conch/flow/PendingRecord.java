package dev.conch.flow;

import dev.conch.connector.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A source's record whose fate is open, with the history that {@link PendingRecords} keeps. */
public final class PendingRecord {
  private final SourceRecord record;

  /** With event time, what was decided when it was first sent. */
  public @Nullable Boolean late;

  long sentAt;
  long order;
  int failures;
  int timeouts;
  int loneTimeouts;

  PendingRecord(SourceRecord record) {
    this.record = record;
  }

  public SourceRecord record() {
    return record;
  }

  @Override
  public String toString() {
    return record.place();
  }
}
