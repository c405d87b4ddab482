package dev.conch.process;

import dev.conch.wire.Form;
import dev.conch.wire.ToChild;

/** What any conversation can ask of the world. */
public interface Effects {
  void send(ToChild message, Form form);

  /** Whether what was sent earlier still waits to be written to the child. */
  default boolean isCongested() {
    return false;
  }

  /** Reports an error that does not cost the child its life. */
  void report(ChildFault.Kind kind, String problem);

  /** Notes something that a child should not do, and that does no harm. */
  void warn(String problem);

  /** The child has answered a batch of this many tuples, this long after it was sent. */
  void measured(int tuples, long roundTripNanos);
}
