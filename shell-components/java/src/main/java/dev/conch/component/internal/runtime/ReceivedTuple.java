package dev.conch.component.internal.runtime;

import dev.conch.component.Tuple;
import dev.conch.component.internal.protocol.MisuseException;
import dev.conch.component.internal.protocol.Streams;
import dev.conch.streams.ValueException;
import dev.conch.streams.records.StreamMapper;
import dev.conch.wire.InputTuple;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tuple as the runtime sees it, with its id and whether it is settled. */
final class ReceivedTuple extends Tuple {
  final long id;
  final Streams.Input<?> input;
  private final InputTuple received;
  private boolean conformed;

  /** Whether it has been acked or failed. Guarded by the outbox. */
  boolean settled;

  /** Whether its handler has ended. This and the next three are guarded by the outbox too. */
  boolean handled;

  /** Whether its handler's changes were undone, so that nobody can ack it. */
  boolean undone;

  /** How many running handlers its verdict must wait for, and that verdict. */
  int pins;

  @Nullable Boolean waitingVerdict;

  ReceivedTuple(long id, InputTuple received, Streams.Input<?> input) {
    this.id = id;
    this.received = received;
    this.input = input;
  }

  @Override
  public String component() {
    return received.source().component();
  }

  @Override
  public String stream() {
    return received.source().stream().name();
  }

  @Override
  public int task() {
    return received.task();
  }

  @Override
  public boolean isTick() {
    return input.tick();
  }

  @Override
  public List<String> fields() {
    return received.source().stream().columnNames();
  }

  @Override
  public synchronized List<@Nullable Object> values() {
    if (!conformed) {
      try {
        input.conform(received.values());
      } catch (ValueException e) {
        throw unreadable(e);
      }
      conformed = true;
    }
    return Collections.unmodifiableList(received.values());
  }

  <S> S toRecord(StreamMapper<S> mapper) {
    try {
      return mapper.fromValues(input.holdsAny() ? values() : received.values());
    } catch (ValueException e) {
      throw unreadable(e);
    }
  }

  private MisuseException unreadable(ValueException cause) {
    return new MisuseException(
        "cannot read a tuple of stream '%s' from '%s': ".formatted(stream(), component()), cause);
  }

  @Override
  public String toString() {
    return stream() + received.values();
  }
}
