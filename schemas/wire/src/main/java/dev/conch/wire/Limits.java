package dev.conch.wire;

/** The largest message, and the deepest value, that the host reads. */
public record Limits(int maxFrameBytes, int maxDepth) {
  public static final Limits DEFAULT = new Limits(32 << 20, 200);

  /** The refusal of a message past {@link #maxFrameBytes}. */
  BrokenFrameException tooLarge() {
    return new BrokenFrameException(
        "a message is longer than " + maxFrameBytes + " bytes (conch.max.frame.bytes)");
  }
}
