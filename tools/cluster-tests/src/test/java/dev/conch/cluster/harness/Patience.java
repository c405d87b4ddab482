package dev.conch.cluster.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits that are long enough for a busy machine. */
public final class Patience {
  public static final Duration LIMIT = Duration.ofMinutes(4);

  private static final Duration INTERVAL = Duration.ofMillis(200);

  private Patience() {}

  public static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(LIMIT)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(INTERVAL);
  }
}
