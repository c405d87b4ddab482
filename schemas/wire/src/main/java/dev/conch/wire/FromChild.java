package dev.conch.wire;

import dev.conch.wire.internal.StateText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message from a child. A classic emit, ack or fail is a {@link Reply} that holds only that. */
public sealed interface FromChild {
  /**
   * The answer to the handshake.
   *
   * @param state whether it accepts the offer of state
   * @param concurrency how many inputs it can work on at once
   * @param nonFinite whether it says that it reads NaN and the infinities in JSON
   */
  record Pid(long pid, Form form, boolean state, int concurrency, boolean nonFinite)
      implements FromChild {
    public Pid {
      concurrency = Math.max(1, concurrency);
    }

    public Pid(long pid, Form form, boolean state, int concurrency) {
      this(pid, form, state, concurrency, false);
    }

    public Pid(long pid, Form form, boolean state) {
      this(pid, form, state, 1);
    }

    public Pid(long pid, Form form) {
      this(pid, form, false);
    }
  }

  /**
   * Work done.
   *
   * @param worked how many more inputs a bolt has worked through; for a spout, 1 ends the command
   * @param finished whether a spout has no more tuples
   * @param state the changes as a {@link StateText}, not yet read; null if there are none
   * @param applied the inputs whose handlers changed the state, and that the child still holds
   * @param commit whether this reply, with those since the last such one, holds only whole handlers
   */
  record Reply(
      List<Emit> emits,
      Ids acks,
      Ids fails,
      int worked,
      boolean finished,
      @Nullable String state,
      Ids applied,
      boolean commit)
      implements FromChild {
    /** A reply of a component with no state. */
    public Reply(List<Emit> emits, Ids acks, Ids fails, int worked, boolean finished) {
      this(emits, acks, fails, worked, finished, null, Ids.NONE, false);
    }

    public static Reply of(Emit emit) {
      return new Reply(List.of(emit), Ids.NONE, Ids.NONE, 0, false);
    }

    public static Reply ack(long id) {
      return new Reply(List.of(), Ids.of(id), Ids.NONE, 0, false);
    }

    public static Reply fail(long id) {
      return new Reply(List.of(), Ids.NONE, Ids.of(id), 0, false);
    }

    public static Reply finish() {
      return new Reply(List.of(), Ids.NONE, Ids.NONE, 0, true);
    }
  }

  /** The answer to a heartbeat, or the end of a classic spout's command. */
  record Sync() implements FromChild {}

  /** A log line, at a level from 0 (trace) to 4 (error). */
  record Log(int level, String text) implements FromChild {
    public static final int INFO = 2;
    public static final int WARN = 3;
  }

  /**
   * An error that the child wants reported to Storm.
   *
   * @param retry if the cause will pass, the inputs that the child is about to fail for it
   */
  record ErrorReport(String text, @Nullable List<Long> retry) implements FromChild {
    public ErrorReport(String text) {
      this(text, null);
    }
  }

  record Metric(String name, @Nullable Object params) implements FromChild {}

  /** Text on standard output that is not part of the protocol. */
  record Stray(String text) implements FromChild {}
}
