package dev.conch.topology.internal.packed;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** A bolt as Nimbus gets it. In a worker it reports its {@link TaskPhase}. */
final class PackedBolt implements IRichBolt, ICredentialsListener {
  private static final long serialVersionUID = 1;

  /** Null for one that the worker makes, since it needs paths on its machine. */
  private final @Nullable IRichBolt shipped;

  private transient IRichBolt bolt;
  private transient @Nullable WatchedTask watched;
  private transient AtomicBoolean executing;

  PackedBolt(IRichBolt bolt, boolean hasPaths) {
    this.bolt = bolt;
    shipped = hasPaths ? null : bolt;
  }

  @Override
  public void setCredentials(Map<String, String> credentials) {
    if (shipped instanceof ICredentialsListener listener) {
      listener.setCredentials(credentials);
    }
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    RestartCounter.taskStarts(conf, context, collector);
    bolt = shipped != null ? shipped : (IRichBolt) Unpacked.component(conf, context);
    bolt.prepare(conf, context, collector);
    executing = new AtomicBoolean();
    watched = WatchedTask.watch(bolt, executing::get, conf, context, collector);
  }

  @Override
  public void execute(Tuple input) {
    executing.setOpaque(true);
    bolt.execute(input);
    executing.setOpaque(false);
  }

  @Override
  public void cleanup() {
    if (watched != null) {
      watched.close();
    }
    // Storm also stops a task that it never started.
    if (bolt != null) {
      bolt.cleanup();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    bolt.declareOutputFields(declarer);
  }

  @Override
  public @Nullable Map<String, Object> getComponentConfiguration() {
    return bolt.getComponentConfiguration();
  }
}
