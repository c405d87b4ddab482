package dev.conch.wire;

import java.io.ByteArrayOutputStream;

/** Turns the host's messages into bytes. */
public interface Encoder {
  /** Appends the message, framed. Its values have passed the framing's {@link Weigher}. */
  void encode(ToChild message, Form form, ByteArrayOutputStream out);
}
