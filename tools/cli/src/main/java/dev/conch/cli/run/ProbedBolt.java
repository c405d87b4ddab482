package dev.conch.cli.run;

import java.time.Duration;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/** What Storm runs in a bolt's place: each copy that it makes gets a probe. */
final class ProbedBolt implements IRichBolt {
  private static final long serialVersionUID = 1;

  private final String run;
  private final IRichBolt bolt;
  private final @Nullable Duration tick;
  private transient BoltProbe probe;

  ProbedBolt(String run, IRichBolt bolt, @Nullable Duration tick) {
    this.run = run;
    this.bolt = bolt;
    this.tick = tick;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector storm) {
    Probes probes = Probes.of(run);
    int stormTick = ObjectReader.getInt(conf.get(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS), 0);
    Duration period = tick != null ? tick : Duration.ofSeconds(stormTick);
    probe = new BoltProbe(bolt, period, context, storm, probes.ledger);
    try {
      bolt.prepare(conf, context, new OutputCollector(probe));
      probes.add(probe);
    } catch (RuntimeException | LinkageError e) {
      probe.crash(e);
    }
  }

  @Override
  public void execute(Tuple input) {
    probe.execute(input);
  }

  @Override
  public void cleanup() {
    if (probe != null) {
      probe.close(bolt::cleanup);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    bolt.declareOutputFields(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return bolt.getComponentConfiguration();
  }
}
