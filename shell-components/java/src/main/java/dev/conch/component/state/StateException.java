package dev.conch.component.state;

import org.jspecify.annotations.Nullable;

/** A change that could not be saved. */
final class StateException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  StateException(@Nullable Object key, @Nullable String cause) {
    super("cannot save the state of the key " + Keys.text(key) + ": " + cause);
  }
}
