package dev.conch.storm;

import dev.conch.process.ChildStatus;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;

final class BoltTask {
  BoltTask(
      ComponentSpec spec,
      Map<String, Object> conf,
      TopologyContext context,
      OutputCollector collector) {
    throw new UnsupportedOperationException("not built yet");
  }

  void offer(Tuple input) {}

  void close() {}

  void stopTicks() {}

  ChildStatus status() {
    throw new UnsupportedOperationException("not built yet");
  }
}
