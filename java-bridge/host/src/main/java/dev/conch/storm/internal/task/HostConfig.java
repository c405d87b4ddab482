package dev.conch.storm.internal.task;

import dev.conch.storm.internal.conversation.ConversationSettings;
import dev.conch.streams.internal.Setting;
import dev.conch.wire.Framing;
import dev.conch.wire.Limits;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;

/** Reads a task's settings out of Storm's configuration. It loads no class of Storm's. */
public final class HostConfig {
  private final Map<String, Object> conf;

  public HostConfig(Map<String, Object> conf) {
    this.conf = conf;
  }

  public ConversationSettings settings(Duration tick, long bufferBytes) {
    int workerTimeout = positive(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, 30);
    boolean messagesTimeOut =
        !Boolean.FALSE.equals(conf.get(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS));
    return new ConversationSettings(
        Framing.named(Setting.FRAMING.in(conf)),
        Setting.WINDOW.in(conf),
        new ConversationSettings.Batching(
            Setting.BATCH_SIZE.in(conf),
            TimeUnit.MILLISECONDS.toNanos(Setting.BATCH_WAIT_MS.in(conf))),
        Setting.MAX_HELD.in(conf),
        Runtime.getRuntime().maxMemory() / 4,
        positive(Config.TOPOLOGY_MAX_SPOUT_PENDING, Integer.MAX_VALUE),
        TimeUnit.SECONDS.toNanos(Setting.START_TIMEOUT_SECS.in(conf)),
        TimeUnit.SECONDS.toNanos(positive(Config.TOPOLOGY_SUBPROCESS_TIMEOUT_SECS, workerTimeout)),
        TimeUnit.SECONDS.toNanos(Setting.STOP_TIMEOUT_SECS.in(conf)),
        messagesTimeOut
            ? TimeUnit.SECONDS.toNanos(positive(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 30))
            : 0,
        tick.toNanos(),
        bufferBytes,
        Setting.SHOW_VALUES.in(conf));
  }

  public Limits limits() {
    return new Limits(Setting.MAX_FRAME_BYTES.in(conf), Setting.MAX_DEPTH.in(conf));
  }

  /** One of Storm's settings, which Storm has checked. To Storm, a cap of 0 means none. */
  private int positive(String key, int otherwise) {
    return conf.get(key) instanceof Number number && number.intValue() > 0
        ? number.intValue()
        : otherwise;
  }
}
