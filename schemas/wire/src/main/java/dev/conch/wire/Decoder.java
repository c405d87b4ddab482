package dev.conch.wire;

import java.util.function.Consumer;

/** Turns one child's output into messages, however it is cut into reads. */
public interface Decoder {
  /** Takes the next bytes, and hands on each message that they complete. */
  void feed(byte[] bytes, int length, Consumer<FromChild> messages) throws BrokenFrameException;

  /** The output has ended. Throws if it ended within a message. */
  void end(Consumer<FromChild> messages) throws BrokenFrameException;
}
