package dev.conch.flow.pertuple;

import dev.conch.connector.RunningTask;
import dev.conch.connector.Source;
import dev.conch.connector.SourceRecord;
import dev.conch.connector.TaskStatus;
import dev.conch.flow.PendingRecord;
import dev.conch.flow.PendingRecords;
import dev.conch.flow.StormTasks;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.storm.internal.task.Backpressure;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;

/** Emits each record of a source as one tuple. */
public final class SourceSpout extends BaseRichSpout implements RunningTask.Owner {
  private static final long serialVersionUID = 1;

  /** Storm looks at its acks only between calls. */
  private static final int EMITS_PER_CALL = 256;

  private final Source source;

  private transient SpoutOutputCollector collector;
  private transient Backpressure backpressure;
  private transient PendingRecords records;
  private transient TaskMeter meter;
  private transient volatile TaskStatus published;

  public SourceSpout(Source source) {
    this.source = source;
  }

  public Source source() {
    return source;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    collector = out;
    backpressure = new Backpressure(context, out);
    // Storm polls a spout, so nobody needs waking.
    meter = TaskMeter.of(context);
    records =
        new PendingRecords(source, StormTasks.context(conf, context, out::reportError, () -> {}));
    published = records.status();
    meter.watchLag(records.reader()::lag);
    meter.watchSource(runningTask(), out);
  }

  @Override
  public void nextTuple() {
    String stream = source.stream().wireName();
    long now = System.nanoTime();
    // With no ackers nothing is ever pending, and only Storm's queues tell when to wait.
    for (int i = 0; i < EMITS_PER_CALL && !backpressure.isFull(); i++) {
      PendingRecord next = records.next(now);
      if (next == null) {
        break;
      }
      SourceRecord record = next.record();
      backpressure.sent(collector.emit(stream, record.values(), next), record.bytes());
    }
    published = records.status();
  }

  @Override
  public void ack(Object id) {
    records.acked((PendingRecord) id);
    published = records.status();
  }

  @Override
  public void fail(Object id) {
    records.failed((PendingRecord) id, System.nanoTime());
    published = records.status();
  }

  @Override
  public void activate() {
    records.reader().setActive(true);
  }

  @Override
  public void deactivate() {
    records.reader().setActive(false);
  }

  @Override
  public RunningTask runningTask() {
    // An outage can begin while Storm makes no calls.
    return () -> {
      TaskStatus last = published;
      return new TaskStatus(
          null, 0, last.held(), last.finished(), records.reader().outage(), last.progress());
    };
  }

  @Override
  public void close() {
    try {
      // Storm also closes a task that it never opened.
      if (records != null) {
        meter.close();
        records.reader().close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream(source.stream().wireName(), new Fields(source.stream().columnNames()));
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return StormTasks.limitedTo(source.maxTasks());
  }
}
