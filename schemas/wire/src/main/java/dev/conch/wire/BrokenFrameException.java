package dev.conch.wire;

/** The other side sent bytes that are not a message, or a message that breaks the protocol. */
public final class BrokenFrameException extends Exception {
  private static final long serialVersionUID = 1;

  public BrokenFrameException(String message) {
    super(message, null, false, false);
  }
}
