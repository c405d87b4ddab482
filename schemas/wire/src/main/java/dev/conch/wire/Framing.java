package dev.conch.wire;

import java.util.Locale;

/** How messages become bytes. {@code toString} is the value of {@code CONCH_FRAMING}. */
public enum Framing {
  JSON;

  public Encoder encoder() {
    return new JsonEncoder();
  }

  public Decoder decoder(Limits limits) {
    return new JsonDecoder(limits);
  }

  public Weigher weigher(Limits limits) {
    return new Weigher(limits.maxDepth(), true);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
