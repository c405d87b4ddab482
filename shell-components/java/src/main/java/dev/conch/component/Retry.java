package dev.conch.component;

/**
 * Says that a handler's input is not at fault, as when a service is down. The handler is undone,
 * and the input is tried again with back-off for as long as it takes.
 */
public final class Retry extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Only the reason is reported, so no stack trace is taken. */
  public Retry(String reason) {
    super(reason, null, true, false);
  }
}
