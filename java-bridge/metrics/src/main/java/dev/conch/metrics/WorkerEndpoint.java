package dev.conch.metrics;

import dev.conch.connector.Threads;
import dev.conch.streams.internal.ListenAddress;
import dev.conch.streams.internal.Setting;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one server of a cluster's worker. The host finds this class by its name. */
public final class WorkerEndpoint {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerEndpoint.class);
  private static final Duration RETRY = Duration.ofSeconds(2);
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private WorkerEndpoint() {}

  /** Each of the worker's tasks calls it. The server lasts as long as the process. */
  public static void start(TopologyContext context) {
    if (STARTED.compareAndSet(false, true)) {
      Threads.daemon("conch metrics", () -> serve(context)).start();
    }
  }

  /** The slot's last worker may still have the port, so it is tried until it is free. */
  private static void serve(TopologyContext context) {
    Map<String, Object> conf = context.getConf();
    ListenAddress address = addressOf(conf, context.getThisWorkerPort());
    String topology = String.valueOf(conf.get(Config.TOPOLOGY_NAME));
    try {
      for (boolean warned = false; ; warned = true) {
        try {
          MetricsServer.open(address, topology, context.getStormId());
          LOG.info("Serving metrics at {}", address);
          return;
        } catch (IOException | IllegalArgumentException e) {
          if (!warned) {
            LOG.warn("{}. The worker goes on, and keeps trying.", e.getMessage());
          }
          Thread.sleep(RETRY.toMillis());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A slot holds one worker at a time, so its place among its machine's makes a port unique. */
  static ListenAddress addressOf(Map<String, Object> conf, int slot) {
    ListenAddress first = ListenAddress.parse(Setting.METRICS.in(conf)).orElseThrow();
    int place =
        conf.get("supervisor.slots.ports") instanceof List<?> slots
            ? slots.stream().map(String::valueOf).toList().indexOf(Integer.toString(slot))
            : 0;
    return new ListenAddress(first.host(), first.port() + Math.max(0, place));
  }
}
