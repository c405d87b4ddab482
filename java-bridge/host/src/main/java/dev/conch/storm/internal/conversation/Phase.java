package dev.conch.storm.internal.conversation;

import org.jspecify.annotations.Nullable;

/**
 * Where a conversation is with its current child. Every transition is in {@link #after}.
 *
 * <pre>
 * NO_CHILD -STARTED-> HANDSHAKE -PID--------------------------------> FIRST_ANSWER -ANSWERED-> READY
 *                               -PID_WITH_STATE-> RESTORING -RESTORED-^
 * </pre>
 *
 * LOST leads from any phase to NO_CHILD. Until READY the child's time is {@code
 * conch.start.timeout.secs}, and only a classic child that is slow to answer gets any inputs.
 */
enum Phase {
  NO_CHILD,
  HANDSHAKE,
  /** The host is sending a stateful bolt its state. */
  RESTORING,
  /** The child runs its set-up code, and owes the answer to a first heartbeat or command. */
  FIRST_ANSWER,
  READY;

  /** What moves a conversation. */
  enum Event {
    STARTED,
    PID,
    PID_WITH_STATE,
    RESTORED,
    REPLY,
    SYNC,
    ANSWERED,
    LOST
  }

  /** The next phase, or null if the event may not happen in this one. */
  @Nullable Phase after(Event event) {
    return switch (event) {
      case STARTED -> this == NO_CHILD ? HANDSHAKE : null;
      case PID -> this == HANDSHAKE ? FIRST_ANSWER : null;
      case PID_WITH_STATE -> this == HANDSHAKE ? RESTORING : null;
      case RESTORED -> this == RESTORING ? FIRST_ANSWER : null;
      case REPLY -> this == FIRST_ANSWER || this == READY ? this : null;
      case SYNC -> this == NO_CHILD || this == HANDSHAKE ? null : this;
      case ANSWERED -> this == FIRST_ANSWER || this == READY ? READY : null;
      case LOST -> NO_CHILD;
    };
  }

  /** What a child has done wrong if it causes an event that may not happen in this phase. */
  String violation(Event event) {
    if (event == Event.PID || event == Event.PID_WITH_STATE) {
      return "it sent its pid twice";
    }
    return this == RESTORING
        ? "it sent a reply before it had all of its state"
        : "its first message must be its pid";
  }
}
