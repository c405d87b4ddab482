package dev.conch.topology.files;

import java.util.Map;
import org.apache.storm.Config;

/** The settings that sources and sinks honour. */
record FileSettings(int maxDepth, int maxFailures, int maxPending) {
  static FileSettings from(Map<String, Object> conf) {
    int maxPending = number(conf, Config.TOPOLOGY_MAX_SPOUT_PENDING, 0);
    return new FileSettings(
        number(conf, "conch.max.depth", 200),
        number(conf, "conch.max.failures", 3),
        maxPending > 0 ? maxPending : Integer.MAX_VALUE);
  }

  private static int number(Map<String, Object> conf, String key, int fallback) {
    Object value = conf.get(key);
    if (value == null) {
      return fallback;
    } else if (value.toString().matches("\\d{1,10}")) {
      return (int) Math.min(Integer.MAX_VALUE, Long.parseLong(value.toString()));
    }
    throw new FileFault(
        FileFault.Kind.UNREADABLE, key + " must be a whole number, but is '" + value + "'");
  }
}
