package dev.conch.storm.internal.conversation;

import dev.conch.wire.Form;
import dev.conch.wire.Framing;

/**
 * How a conversation is run. Times are in nanoseconds.
 *
 * @param window how many inputs a child may have without having worked through them; 0 for the
 *     form's default
 * @param batching the size of a bolt's batches, if the user has chosen one
 * @param maxHeld how many inputs a bolt may hold without acking or failing them
 * @param maxHeldBytes how much of the heap those may take
 * @param maxPending Storm's cap on a spout's tracked tuples
 * @param timeout how long a child that has work may make no progress
 * @param stopTimeout how long a child may take to exit at an orderly end
 * @param messageTimeout Storm's, or 0 where tuples do not time out
 * @param tick the period of the host's ticks, or 0
 * @param bufferBytes how much of the heap the tuples in one of the task's queues may take
 * @param showValues whether errors may quote values
 */
public record ConversationSettings(
    Framing framing,
    int window,
    Batching batching,
    int maxHeld,
    long maxHeldBytes,
    int maxPending,
    long startTimeout,
    long timeout,
    long stopTimeout,
    long messageTimeout,
    long tick,
    long bufferBytes,
    boolean showValues) {
  private static final int BATCHED_WINDOW = 2048;

  /** In the batched delivery nothing times out, and a commit's busy keys are shared by more. */
  private static final int UNITS_WINDOW = 32_768;

  /** storm.js slows down sharply when much arrives at once, and storm.py queues it all. */
  private static final int CLASSIC_WINDOW = 128;

  /** At most {@code size} inputs, which wait up to {@code patience} for the batch to fill. */
  public record Batching(int size, long patience) {
    public static final Batching NONE = new Batching(0, 0);
  }

  public ConversationSettings withWindow(int inputs) {
    return new ConversationSettings(
        framing,
        inputs,
        batching,
        maxHeld,
        maxHeldBytes,
        maxPending,
        startTimeout,
        timeout,
        stopTimeout,
        messageTimeout,
        tick,
        bufferBytes,
        showValues);
  }

  int window(Form form, boolean units) {
    if (window > 0) {
      return window;
    }
    return form != Form.BATCHED ? CLASSIC_WINDOW : units ? UNITS_WINDOW : BATCHED_WINDOW;
  }
}
