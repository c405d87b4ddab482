package dev.conch.storm;

import dev.conch.process.Settings;
import dev.conch.wire.Framing;
import dev.conch.wire.Limits;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.storm.Config;

/** Reads a task's settings out of Storm's configuration. It loads no class of Storm's. */
public final class HostConfig {
  private static final int MAX_FRAME_BYTES = 1 << 30;
  private static final long MAX_STATE_BYTES = 1L << 40;

  /** Values are walked by recursion, here and in Kryo, on threads with the default stack. */
  private static final int MAX_DEPTH = 900;

  private final Map<String, Object> conf;

  public HostConfig(Map<String, Object> conf) {
    this.conf = conf;
  }

  public Settings settings(Duration tick) {
    int workerTimeout = positive(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, 30);
    boolean messagesTimeOut = flag(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS);
    // To Storm, 0 means no cap.
    int maxPending =
        conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING) instanceof Number cap && cap.intValue() > 0
            ? cap.intValue()
            : Integer.MAX_VALUE;
    return new Settings(
        framing(),
        number("conch.window", 0, 1 << 24),
        positive("conch.max.held", Settings.DEFAULT_MAX_HELD),
        maxPending,
        TimeUnit.SECONDS.toNanos(
            positive("conch.start.timeout.secs", Settings.DEFAULT_START_TIMEOUT_SECS)),
        TimeUnit.SECONDS.toNanos(positive(Config.TOPOLOGY_SUBPROCESS_TIMEOUT_SECS, workerTimeout)),
        messagesTimeOut
            ? TimeUnit.SECONDS.toNanos(positive(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 30))
            : 0,
        tick.toNanos());
  }

  public Limits limits() {
    return new Limits(
        number("conch.max.frame.bytes", Limits.DEFAULT.maxFrameBytes(), MAX_FRAME_BYTES),
        number("conch.max.depth", Limits.DEFAULT.maxDepth(), MAX_DEPTH));
  }

  public long maxStateBytes() {
    return number("conch.max.state.bytes", Runtime.getRuntime().maxMemory() / 2, MAX_STATE_BYTES);
  }

  public boolean offersBatches() {
    return flag("conch.batch");
  }

  private Framing framing() {
    String name = Objects.toString(conf.get("conch.framing"), Framing.JSON.toString());
    return Stream.of(Framing.values())
        .filter(framing -> framing.toString().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() -> invalid("conch.framing", "one of " + Arrays.toString(Framing.values())));
  }

  private boolean flag(String key) {
    String value = Objects.toString(conf.get(key), "true");
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw invalid(key, "true or false");
    }
    return Boolean.parseBoolean(value);
  }

  private int positive(String key, int otherwise) {
    return number(key, otherwise, Integer.MAX_VALUE);
  }

  private int number(String key, int otherwise, int max) {
    return (int) number(key, (long) otherwise, (long) max);
  }

  private long number(String key, long otherwise, long max) {
    Object value = conf.get(key);
    if (value == null) {
      return otherwise;
    }
    long number = value.toString().matches("\\d{1,18}") ? Long.parseLong(value.toString()) : 0;
    if (number < 1 || number > max) {
      throw invalid(key, "a whole number from 1 to " + max);
    }
    return number;
  }

  private IllegalArgumentException invalid(String key, String expected) {
    return new IllegalArgumentException(
        key + " must be " + expected + ", not '" + conf.get(key) + "'");
  }
}
