package dev.conch.process;

import dev.conch.wire.Form;
import dev.conch.wire.Framing;

/**
 * How a conversation is run. Times are in nanoseconds.
 *
 * @param window how many inputs a child may have without having worked through them; 0 for the
 *     form's default
 * @param maxHeld how many inputs a bolt may hold without acking or failing them
 * @param maxPending Storm's cap on a spout's tracked tuples
 * @param timeout how long a child that has work may make no progress
 * @param messageTimeout Storm's, or 0 where tuples do not time out
 * @param tick the period of the host's ticks, or 0
 */
public record Settings(
    Framing framing,
    int window,
    int maxHeld,
    int maxPending,
    long startTimeout,
    long timeout,
    long messageTimeout,
    long tick) {
  public static final int DEFAULT_MAX_HELD = 1_000_000;
  public static final int DEFAULT_START_TIMEOUT_SECS = 600;

  private static final int BATCHED_WINDOW = 2048;

  /** storm.js slows down sharply when much arrives at once, and storm.py queues it all. */
  private static final int CLASSIC_WINDOW = 128;

  int window(Form form) {
    return window > 0 ? window : form == Form.BATCHED ? BATCHED_WINDOW : CLASSIC_WINDOW;
  }
}
