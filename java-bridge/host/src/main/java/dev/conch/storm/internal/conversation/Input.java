package dev.conch.storm.internal.conversation;

import dev.conch.connector.HeapSize;
import dev.conch.streams.Schema;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One input of a bolt, from its arrival until it is acked or failed. A driver adds its own handle
 * in a subclass.
 */
public class Input {
  /** About what the host keeps for any tuple, beside its values. */
  static final int OVERHEAD_BYTES = 128;

  private static final InputTuple DROPPED =
      new InputTuple(InputStreamInfo.ticks(0, Schema.EMPTY), 0, List.of());

  InputTuple tuple;

  enum Verdict {
    ACKED,
    FAILED
  }

  /** Whether Storm's ackers follow it, so that it can time out and be replayed. */
  final boolean tracked;

  /** About how much of the heap it takes. */
  final long bytes;

  long id;
  int crashes;

  /** How many children it has crashed alone. */
  int strikes;

  /** The child that has it, or had it last, has worked through it. */
  boolean worked;

  /** That child has emitted for it. */
  boolean emitted;

  /** Its handler's changes are in the state, so it must not be handled again. */
  boolean applied;

  /** An emit for it has been passed on, so handling it again would repeat that. */
  boolean passedOn;

  /** How many of its handler's emits, anchored to it alone, have been passed on. */
  private int passed;

  /** How many emits anchored to it alone this handling has made. */
  int made;

  /** How many of those came from its own handler, and not from a later tick or callback. */
  int madeByHandler;

  /** What the child has made of it, if anything yet. */
  @Nullable Verdict verdict;

  /** The host has failed it, and the child does not know. */
  boolean refused;

  /** The child is about to fail it, for this reason that will pass. */
  @Nullable String retry;

  /** When it began to wait for a batch to fill. */
  long waitsSince = Conversation.NEVER;

  /** It was already waiting when the backlog was last looked over. */
  boolean stale;

  public Input(InputTuple tuple, boolean tracked) {
    this(tuple, tracked, HeapSize.of(tuple.values()));
  }

  public Input(InputTuple tuple, boolean tracked, long bytes) {
    this.bytes = bytes;
    this.tuple = tuple;
    this.tracked = tracked;
  }

  /** Counts emits. A handling after a crash makes those again that had been passed on before. */
  final boolean isNew(int emits) {
    made += emits;
    if (made > madeByHandler) {
      return true;
    }
    boolean isNew = made > passed;
    passed = Math.max(passed, made);
    return isNew;
  }

  /** Called when its handler has ended, and has not failed it. */
  protected void handled() {}

  public final int emitsPassed() {
    return passed;
  }

  /** For an input out of a checkpoint, whose first so many emits must not be passed on again. */
  public final void setEmitsPassed(int count) {
    passed = count;
  }

  /** Its id in its last attempt. Later attempts have greater ones. */
  public final long id() {
    return id;
  }

  public final InputTuple tuple() {
    return tuple;
  }

  public final boolean isTracked() {
    return tracked;
  }

  public final long bytes() {
    return bytes;
  }

  /**
   * Frees the values of an acked input, whose driver keeps it for as long as its emits are open.
   */
  public final void dropValues() {
    tuple = DROPPED;
  }
}
