package dev.conch.cli.run.rows;

import dev.conch.connector.Fault;
import dev.conch.connector.Rejects;
import dev.conch.connector.Source;
import dev.conch.connector.SourceReader;
import dev.conch.connector.SourceRecord;
import dev.conch.connector.TaskContext;
import dev.conch.streams.StreamSchema;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Emits the given rows once and in order, for the source with the name {@code standsFor}. */
record RowSource(String standsFor, StreamSchema stream, List<Row> rows) implements Source {
  /** {@code offset} counts from 1, and {@code millis} stands for Kafka's timestamp. */
  record Row(List<@Nullable Object> values, long offset, long bytes, @Nullable Long millis)
      implements SourceRecord, Serializable {
    @Override
    public OptionalLong timestamp() {
      return millis == null ? OptionalLong.empty() : OptionalLong.of(millis);
    }

    @Override
    public String place() {
      return "row " + offset;
    }
  }

  @Override
  public boolean isUnbounded() {
    return false;
  }

  @Override
  public Rejects rejects(TaskContext context) {
    return (split, offset, cause) -> report(context, offset, cause);
  }

  private static void report(TaskContext context, long row, String cause) {
    context.faults().accept(new Fault(Fault.Kind.GIVEN_UP, "row " + row + ": " + cause));
  }

  @Override
  public SourceReader open(TaskContext context) {
    Iterator<Row> rest = rows.iterator();
    return new SourceReader() {
      private boolean exhausted;

      @Override
      public @Nullable SourceRecord poll() {
        exhausted = !rest.hasNext();
        return exhausted ? null : rest.next();
      }

      @Override
      public boolean isExhausted() {
        return exhausted;
      }

      @Override
      public void giveUp(SourceRecord record, String cause) {
        report(context, record.offset(), cause);
      }

      @Override
      public void done(SourceRecord record) {}

      @Override
      public void close() {}
    };
  }
}
