package dev.conch.bench.commands;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;

/** Emits the first events, and gives the signal once all are acked. */
public final class EventSpout extends BaseRichSpout {
  private static final long serialVersionUID = 1;
  private static final int EVENTS_PER_CALL = 256;

  private final int records;
  private final String signal;
  private transient SpoutOutputCollector collector;
  private int emitted;
  private int acked;

  @SuppressWarnings("NullAway.Init") // Storm calls open first.
  public EventSpout(int records, String signal) {
    this.records = records;
    this.signal = signal;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    collector = out;
  }

  @Override
  public void nextTuple() {
    for (int i = 0; i < EVENTS_PER_CALL && emitted < records; i++, emitted++) {
      collector.emit(Events.STREAM, Events.values(emitted), emitted);
    }
  }

  @Override
  public void ack(Object id) {
    if (++acked == records) {
      Events.giveSignal(signal);
    }
  }

  @Override
  public void fail(Object id) {
    throw new IllegalStateException("event " + id + " failed");
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream(Events.STREAM, new Fields(Events.FIELDS));
  }
}
