package dev.conch.component;

/** The component and its topology disagree. The message says it all, so no stack trace is shown. */
final class MisuseException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  MisuseException(String message) {
    super(message);
  }
}
