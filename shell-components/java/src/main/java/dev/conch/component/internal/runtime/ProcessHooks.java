package dev.conch.component.internal.runtime;

/** What a component runs in. The defaults leave the process alone, as a test needs. */
interface ProcessHooks {
  /** The handshake has been answered. */
  default void connected(ChildSession session) {}

  default void initialized() {}

  /** The input has ended, and the component is about to be closed. */
  default void closing(ChildSession session) {}

  /** Nothing more will be called. */
  default void ended(ChildSession session) {
    session.outbox.close();
  }

  /** The thread of the handlers is stuck, so {@code run} may never return this status. */
  default void exit(int status) {}

  /** The library's own thread has died. */
  default void crashed(Thread thread, Throwable error) {
    thread.getThreadGroup().uncaughtException(thread, error);
  }
}
