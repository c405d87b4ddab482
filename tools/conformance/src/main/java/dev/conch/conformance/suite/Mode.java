package dev.conch.conformance.suite;

import dev.conch.wire.Framing;
import java.util.List;

/** A framing and a form, such as {@code json-batched}. */
public record Mode(Framing framing, boolean batched) {
  public static final List<Mode> ALL =
      List.of(
          new Mode(Framing.JSON, false),
          new Mode(Framing.JSON, true),
          new Mode(Framing.PROTOBUF, false),
          new Mode(Framing.PROTOBUF, true));
  public static final List<String> FORMS = List.of("classic", "batched");

  public String form() {
    return batched ? "batched" : "classic";
  }

  @Override
  public String toString() {
    return framing + "-" + form();
  }
}
