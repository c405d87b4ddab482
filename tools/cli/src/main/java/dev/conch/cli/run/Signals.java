package dev.conch.cli.run;

import java.util.List;
import sun.misc.Signal;

/** Turns the first Ctrl-C into a request to stop, and the second into an exit. */
final class Signals {
  /** Wrappers such as {@code timeout} pass on a signal that this process also gets directly. */
  private static final long ECHO_NANOS = 50_000_000;

  private volatile boolean stopRequested;
  private long requestedAt;

  /** A shutdown hook cannot do this: it sees no second signal, and runs beside Storm's hooks. */
  void listen(Runnable onSecondRequest, Runnable onResize) {
    Signal.handle(new Signal("WINCH"), signal -> onResize.run());
    for (String name : List.of("INT", "TERM", "HUP")) {
      Signal.handle(
          new Signal(name),
          signal -> {
            if (isSecondRequest()) {
              onSecondRequest.run();
            }
          });
    }
  }

  private synchronized boolean isSecondRequest() {
    if (!stopRequested) {
      stopRequested = true;
      requestedAt = System.nanoTime();
    }
    return System.nanoTime() - requestedAt > ECHO_NANOS;
  }

  boolean isStopRequested() {
    return stopRequested;
  }
}
