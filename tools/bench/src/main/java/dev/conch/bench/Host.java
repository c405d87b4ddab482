package dev.conch.bench;

import dev.conch.bench.Clients.Child;
import dev.conch.storm.ConchBolt;
import dev.conch.storm.ConchSpout;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** What stands between Storm and a child process. */
enum Host {
  STOCK,
  CONCH;

  IRichBolt bolt(Child child) {
    return switch (this) {
      case STOCK -> new StockBolt(child);
      case CONCH ->
          ConchBolt.builder(command(child))
              .env(child.env())
              .output(Utils.DEFAULT_STREAM_ID, Workload.FIELD)
              .build();
    };
  }

  IRichSpout spout(Child child) {
    return switch (this) {
      case STOCK -> new StockSpout(child);
      case CONCH ->
          ConchSpout.builder(command(child))
              .env(child.env())
              .output(Utils.DEFAULT_STREAM_ID, Workload.FIELD)
              .build();
    };
  }

  private static String[] command(Child child) {
    return child.command().toArray(String[]::new);
  }

  private static final class StockBolt extends ShellBolt implements IRichBolt {
    StockBolt(Child child) {
      super(command(child));
      setEnv(new HashMap<>(child.env()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields(Workload.FIELD));
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of();
    }
  }

  private static final class StockSpout extends ShellSpout implements IRichSpout {
    StockSpout(Child child) {
      super(command(child));
      setEnv(new HashMap<>(child.env()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields(Workload.FIELD));
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of();
    }
  }
}
