package dev.conch.cli.run;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.utils.ObjectReader;

/** What Storm runs in a spout's place: each copy that it makes gets a probe. */
final class ProbedSpout implements IRichSpout {
  private static final long serialVersionUID = 1;

  private final String run;
  private final IRichSpout spout;
  private transient SpoutProbe probe;

  ProbedSpout(String run, IRichSpout spout) {
    this.run = run;
    this.spout = spout;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector storm) {
    Probes probes = Probes.of(run);
    int maxPending = ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING), 0);
    probe = new SpoutProbe(spout, maxPending, context, storm, probes.ledger);
    probe.guard(
        () -> {
          spout.open(conf, context, new SpoutOutputCollector(probe));
          probes.add(probe);
        });
  }

  @Override
  public void activate() {
    probe.guard(spout::activate);
  }

  @Override
  public void deactivate() {
    probe.guard(spout::deactivate);
  }

  @Override
  public void nextTuple() {
    probe.nextTuple();
  }

  @Override
  public void ack(Object id) {
    probe.ack(id);
  }

  @Override
  public void fail(Object id) {
    probe.fail(id);
  }

  @Override
  public void close() {
    if (probe != null) {
      probe.close(spout::close);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    spout.declareOutputFields(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return spout.getComponentConfiguration();
  }
}
