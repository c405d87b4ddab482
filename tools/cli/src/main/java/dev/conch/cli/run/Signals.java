package dev.conch.cli.run;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import sun.misc.Signal;

/** Turns the first Ctrl-C into a request to stop, and the second into an exit. */
final class Signals {
  private final AtomicBoolean stopRequested = new AtomicBoolean();

  /** A shutdown hook cannot do this: it sees no second signal, and runs beside Storm's hooks. */
  void listen(Runnable onSecondRequest, Runnable onResize) {
    Signal.handle(new Signal("WINCH"), signal -> onResize.run());
    for (String name : List.of("INT", "TERM", "HUP")) {
      Signal.handle(
          new Signal(name),
          signal -> {
            if (stopRequested.getAndSet(true)) {
              onSecondRequest.run();
            }
          });
    }
  }

  boolean isStopRequested() {
    return stopRequested.get();
  }
}
