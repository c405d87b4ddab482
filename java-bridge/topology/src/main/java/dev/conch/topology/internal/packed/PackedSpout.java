package dev.conch.topology.internal.packed;

import dev.conch.storm.ConchSpout;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.jspecify.annotations.Nullable;

/** A spout as Nimbus gets it. In a worker it reports its {@link TaskPhase}. */
final class PackedSpout implements IRichSpout, ICredentialsListener {
  private static final long serialVersionUID = 1;

  /** How long a deactivated child has to answer the last request for tuples. */
  private static final int LAST_EMITS_MILLIS = 1000;

  /** Null for one that the worker makes, since it needs paths on its machine. */
  private final @Nullable IRichSpout shipped;

  private transient IRichSpout spout;
  private transient @Nullable WatchedTask watched;
  private transient SpoutOutputCollector collector;
  private transient boolean active;
  private transient boolean emitting;
  private transient volatile boolean settled;

  PackedSpout(IRichSpout spout, boolean hasPaths) {
    this.spout = spout;
    shipped = hasPaths ? null : spout;
  }

  @Override
  public void setCredentials(Map<String, String> credentials) {
    if (shipped instanceof ICredentialsListener listener) {
      listener.setCredentials(credentials);
    }
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    RestartCounter.taskStarts(conf, context, collector);
    spout = shipped != null ? shipped : (IRichSpout) Unpacked.component(conf, context);
    spout.open(conf, context, collector);
    this.collector = collector;
    watched = WatchedTask.watch(spout, () -> !settled, conf, context, collector);
  }

  @Override
  public void activate() {
    active = true;
    settled = false;
    spout.activate();
  }

  @Override
  public void deactivate() {
    active = false;
    spout.deactivate();
    for (int poll = 0; spout instanceof ConchSpout && poll < LAST_EMITS_MILLIS / 10; poll++) {
      emitLast();
      LockSupport.parkNanos(10_000_000);
    }
    settle();
  }

  @Override
  public void nextTuple() {
    spout.nextTuple();
  }

  @Override
  public void ack(Object id) {
    spout.ack(id);
    settle();
  }

  @Override
  public void fail(Object id) {
    spout.fail(id);
    settle();
  }

  /** Storm asks an inactive spout for nothing, which would strand what its child has just sent. */
  private void emitLast() {
    // With no ackers, Storm acks inside the emit.
    if (spout instanceof ConchSpout && !emitting) {
      emitting = true;
      spout.nextTuple();
      emitting = false;
    }
  }

  /** Only the executor's thread may count its pending tuples. */
  private void settle() {
    if (!active) {
      emitLast();
      settled = collector.getPendingCount() == 0;
    }
  }

  @Override
  public void close() {
    if (watched != null) {
      watched.close();
    }
    // Storm also stops a task that it never started.
    if (spout != null) {
      spout.close();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    spout.declareOutputFields(declarer);
  }

  @Override
  public @Nullable Map<String, Object> getComponentConfiguration() {
    return spout.getComponentConfiguration();
  }
}
