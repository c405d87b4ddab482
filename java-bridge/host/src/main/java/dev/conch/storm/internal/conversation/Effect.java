package dev.conch.storm.internal.conversation;

import dev.conch.connector.Fault;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.ToChild;
import dev.conch.wire.internal.PackedRows;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that a conversation wants done. Whoever drives it takes these in order. */
public sealed interface Effect {
  record Send(ToChild message, Form form) implements Effect {}

  /** An error that does not cost the child its life. */
  record Report(Fault.Kind kind, String problem) implements Effect {}

  /** Something that a child should not do, and that does no harm. */
  record Warn(String problem) implements Effect {}

  /** The child has answered a batch of this many tuples, this long after it was sent. */
  record Measured(int tuples, long roundTripNanos) implements Effect {}

  /**
   * A bolt's checked emit, to be passed on. The driver answers with {@link BoltConversation#routed}
   * or {@link BoltConversation#rejected}.
   *
   * @param stream its name on the wire
   * @param bytes about how much of the heap its values take
   * @param tasks those that a {@link Route} has chosen for it, if any has
   * @param rows if not null, it stands for an emit of each of these, and {@code emit} is the first
   */
  record Output(
      String stream,
      Emit emit,
      List<Input> anchors,
      long bytes,
      @Nullable List<Integer> tasks,
      @Nullable PackedRows rows)
      implements Effect {
    public Output(
        String stream, Emit emit, List<Input> anchors, long bytes, @Nullable List<Integer> tasks) {
      this(stream, emit, anchors, bytes, tasks, null);
    }

    int count() {
      return rows == null ? 1 : rows.size();
    }
  }

  /**
   * The child must know now where an emit will go that is held back. The driver fills {@code
   * tasks}.
   */
  record Route(Output output, List<Integer> tasks) implements Effect {}

  record Ack(Input input) implements Effect {}

  /** An ack of each of a run's next so many tuples. */
  record AckRun(InputRun run, int count, long firstId) implements Effect {}

  /** {@code error} sums up the error behind the failure, if there was one. */
  record Fail(Input input, @Nullable String error) implements Effect {}

  /** The bolt asked to retry the input, in a conversation that leaves that to its driver. */
  record Retry(Input input, String reason) implements Effect {}

  /** The input waits through no fault of its own, and must not time out. */
  record ResetTimeout(Input input) implements Effect {}

  /** A stateful bolt has committed these values, by key, as JSON. Null is a removal. */
  record Changed(Map<String, @Nullable String> changes) implements Effect {}

  /** A spout's checked emits. The driver answers with {@link SpoutConversation#delivered}. */
  record Deliver(List<SpoutConversation.Outgoing> emits) implements Effect {}
}
