package dev.conch.bench;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** The two ends of every trial, and the Java bolt that sets the limit. */
final class JavaComponents {
  private JavaComponents() {}

  static final class Source extends BaseRichSpout {
    private final Workload workload;
    private final String refereeId;
    private transient SpoutOutputCollector collector;
    private transient List<Object> inputs;
    private final long end;
    private long sent;
    private boolean acked;

    Source(Workload workload, Referee referee) {
      this.workload = workload;
      sent = referee.span.start();
      end = referee.span.end();
      refereeId = referee.id;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      inputs = workload.inputs();
      collector = out;
    }

    @Override
    public void nextTuple() {
      if (sent < end) {
        collector.emit(new Values(inputs.get((int) (sent % inputs.size()))), sent);
        sent++;
      }
    }

    @Override
    public void ack(Object id) {
      if (!acked) {
        acked = true;
        Referee.withId(refereeId).firstAck();
      }
    }

    @Override
    public void fail(Object id) {
      Referee.withId(refereeId).foul("input " + id + " was failed");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields(Workload.FIELD));
    }
  }

  static final class Work extends BaseRichBolt {
    private final Workload workload;
    private transient OutputCollector collector;
    private transient Function<Object, List<?>> worker;

    Work(Workload workload) {
      this.workload = workload;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
      worker = workload.worker();
    }

    @Override
    public void execute(Tuple input) {
      for (Object value : worker.apply(input.getValue(0))) {
        collector.emit(input, new Values(value));
      }
      collector.ack(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields(Workload.FIELD));
    }
  }

  static final class Sink extends BaseRichBolt {
    private final String refereeId;
    private transient Referee referee;
    private transient OutputCollector collector;

    Sink(Referee referee) {
      this.referee = referee;
      refereeId = referee.id;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      referee = Referee.withId(refereeId);
      collector = out;
    }

    @Override
    public void execute(Tuple input) {
      referee.judge(input);
      collector.ack(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
