package dev.conch.bench.commands;

import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** Checks the values and the order of the first events, and gives the signal at the last. */
public final class EventChecker extends BaseBasicBolt {
  private static final long serialVersionUID = 1;

  private final int records;
  private final String signal;
  private int seen;

  public EventChecker(int records, String signal) {
    this.records = records;
    this.signal = signal;
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    if (seen == records || !input.getValues().equals(Events.values(seen))) {
      throw new IllegalStateException("event " + seen + " came as " + input.getValues());
    } else if (++seen == records) {
      Events.giveSignal(signal);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
