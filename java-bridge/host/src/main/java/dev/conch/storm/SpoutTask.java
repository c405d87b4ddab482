package dev.conch.storm;

import dev.conch.process.ChildStatus;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;

final class SpoutTask {
  SpoutTask(
      ComponentSpec spec,
      Map<String, Object> conf,
      TopologyContext context,
      SpoutOutputCollector collector) {
    throw new UnsupportedOperationException("not built yet");
  }

  void setActive(boolean active) {}

  void emitWaiting() {}

  void settle(Object id, boolean acked) {}

  void close() {}

  ChildStatus status() {
    throw new UnsupportedOperationException("not built yet");
  }
}
