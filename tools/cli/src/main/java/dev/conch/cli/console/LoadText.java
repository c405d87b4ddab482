package dev.conch.cli.console;

import dev.conch.connector.Load;
import dev.conch.connector.TaskStatus;

/** A component's load, in the words that a run's progress and {@code conch status} share. */
public final class LoadText {
  private static final double SATURATED = 0.9;

  private LoadText() {}

  public static String busy(Load load) {
    return load.busy() == null ? "-" : Math.round(100 * load.busy()) + "%";
  }

  /** What holds the component up, in words that follow "is". Empty if nothing does. */
  public static String remark(Load load) {
    TaskStatus.Outage outage = load.outage();
    if (outage == null) {
      return load.busy() != null && load.busy() >= SATURATED ? "saturated" : "";
    }
    return switch (outage) {
      case KAFKA -> "waiting for Kafka";
      case STORE -> "waiting for its store";
      case SERVICE -> "waiting for a service";
    };
  }
}
