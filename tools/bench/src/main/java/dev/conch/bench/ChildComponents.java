package dev.conch.bench;

import dev.conch.bench.Clients.Child;
import dev.conch.process.StateStore;
import dev.conch.storm.ComponentBuilder;
import dev.conch.storm.ConchBolt;
import dev.conch.storm.ConchSpout;
import dev.conch.wire.Framing;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.jspecify.annotations.Nullable;

/** Puts a child process on a {@link Host}. */
final class ChildComponents {
  private ChildComponents() {}

  static IRichBolt bolt(Host host, Child child, Workload workload, @Nullable StateStore store) {
    if (host == Host.STOCK) {
      return new StockBolt(child);
    }
    var builder = ConchBolt.builder(command(child));
    if (store != null) {
      builder.state(store);
    } else if (host.keepsState()) {
      builder.state();
    }
    return build(builder, host, child, workload);
  }

  static IRichSpout spout(Host host, Child child, Workload workload) {
    return host == Host.STOCK
        ? new StockSpout(child)
        : build(ConchSpout.builder(command(child)), host, child, workload);
  }

  private static <C> C build(
      ComponentBuilder<C> builder, Host host, Child child, Workload workload) {
    Framing framing = host == Host.CONCH_PROTOBUF ? Framing.PROTOBUF : Framing.JSON;
    return builder
        .env(child.env())
        .config(Map.of("conch.framing", framing.toString()))
        .schema(workload.schema())
        .output(workload.stream())
        .build();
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
