package dev.conch.wire;

import dev.conch.streams.internal.EncodedText;
import java.util.Locale;

/** How messages become bytes. {@code toString} is the value of {@code CONCH_FRAMING}. */
public enum Framing {
  JSON,
  PROTOBUF;

  /** The inverse of {@link #toString}. Any other name is an {@link IllegalArgumentException}. */
  public static Framing named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  public Encoder encoder() {
    return this == JSON ? new JsonEncoder() : new ProtobufEncoder();
  }

  public Decoder decoder(Limits limits) {
    return decoder(limits, false);
  }

  /** {@code encodedText} lets a reply's long strings stay {@link EncodedText}. */
  public Decoder decoder(Limits limits, boolean encodedText) {
    return this == JSON ? new JsonDecoder(limits, encodedText) : new ProtobufDecoder(limits);
  }

  /** For all the values that this framing can carry. */
  public Weigher weigher(Limits limits) {
    return weigher(limits, Form.BATCHED).withNonFinite();
  }

  /** For the values that a child of this form can read. */
  public Weigher weigher(Limits limits, Form form) {
    // Storm's own host writes NaN to any child. One that read the offer says if it can take it.
    boolean nonFinite = this == PROTOBUF || form == Form.CLASSIC;
    return new Weigher(
        limits.maxDepth(), this, this == PROTOBUF && form == Form.CLASSIC, nonFinite);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
