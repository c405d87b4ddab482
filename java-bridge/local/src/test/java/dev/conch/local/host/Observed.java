package dev.conch.local.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.conch.connector.RunningTask;
import dev.conch.storm.ConchBolt;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.multilang.ShellMsg;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ShellLogHandler;
import org.apache.storm.utils.ShellProcess;

/** What has happened to the component of one name. */
final class Observed {
  private static final Map<String, Observed> BY_COMPONENT = new ConcurrentHashMap<>();

  final Queue<List<Object>> tuples = new ConcurrentLinkedQueue<>();
  final Queue<Object> acks = new ConcurrentLinkedQueue<>();
  final Queue<Object> fails = new ConcurrentLinkedQueue<>();
  final Queue<String> logs = new ConcurrentLinkedQueue<>();
  final Queue<String> errors = new ConcurrentLinkedQueue<>();
  volatile TopologyContext context;
  volatile ShellProcess process;

  static Observed of(String component) {
    return BY_COMPONENT.computeIfAbsent(component, name -> new Observed());
  }

  static Observed of(TopologyContext context) {
    Observed observed = of(context.getThisComponentId());
    observed.context = context;
    return observed;
  }

  static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
    // Storm's own threads end with an exception when a topology is killed.
    await()
        .dontCatchUncaughtExceptions()
        .atMost(Duration.ofSeconds(90))
        .pollInterval(Duration.ofMillis(20))
        .untilAsserted(assertion);
  }

  /** Asserts a sink's tuples, comparing bytes by content and numbers by class too. */
  void hasExactly(List<? extends List<?>> expected) {
    assertThat(tuples.stream().map(List::toArray).toArray())
        .isEqualTo(expected.stream().map(List::toArray).toArray());
  }

  /** The task's metric of this name, as Storm's reporters see it. */
  <M> M metric(String name, Class<M> kind) throws ReflectiveOperationException {
    var field = TopologyContext.class.getDeclaredField("metricRegistry");
    field.setAccessible(true);
    return ((StormMetricRegistry) field.get(context))
        .getRegistry().getMetrics().entrySet().stream()
            .filter(
                entry ->
                    entry.getKey().contains("." + context.getThisComponentId() + ".")
                        && entry.getKey().endsWith("-" + name))
            .map(entry -> kind.cast(entry.getValue()))
            .findAny()
            .orElseThrow(() -> new AssertionError("no metric " + name));
  }

  static OutputCollector notingErrors(TopologyContext context, OutputCollector collector) {
    return new OutputCollector(collector) {
      @Override
      public void reportError(Throwable error) {
        of(context).errors.add(error.getMessage());
        super.reportError(error);
      }
    };
  }

  public static final class LogHandler implements ShellLogHandler {
    private Observed observed;

    @Override
    public void setUpContext(Class<?> owner, ShellProcess process, TopologyContext context) {
      observed = of(context);
      observed.process = process;
    }

    @Override
    public void log(ShellMsg message) {
      observed.logs.add(message.getMsg());
    }
  }

  /** A built bolt whose errors are noted. */
  static class Watched extends BaseRichBolt implements RunningTask.Owner {
    private final ConchBolt bolt;

    Watched(ConchBolt bolt) {
      this.bolt = bolt;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      bolt.prepare(conf, context, notingErrors(context, out));
    }

    @Override
    public void execute(Tuple input) {
      bolt.execute(input);
    }

    @Override
    public RunningTask runningTask() {
      return bolt.runningTask();
    }

    @Override
    public void cleanup() {
      bolt.cleanup();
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

  /** Emits each row once, tracked by its first value. */
  static final class Feed extends BaseRichSpout {
    private final List<String> fields;
    private final ArrayDeque<List<Object>> rows;
    private transient SpoutOutputCollector collector;
    private transient Observed observed;

    Feed(String field, List<String> words) {
      this(List.of(field), words.stream().<List<Object>>map(Values::new).toList());
    }

    Feed(List<String> fields, List<List<Object>> rows) {
      this.fields = fields;
      this.rows = new ArrayDeque<>(rows);
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
      observed = of(context);
    }

    @Override
    public void nextTuple() {
      List<Object> row = rows.poll();
      if (row != null) {
        collector.emit(row, row.get(0));
      }
    }

    @Override
    public void ack(Object id) {
      observed.acks.add(id);
    }

    @Override
    public void fail(Object id) {
      observed.fails.add(id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields(fields));
    }
  }

  /** Keeps every tuple, fails those that start with "reject", and acks the rest. */
  static class Sink extends BaseRichBolt {
    private transient OutputCollector collector;
    private transient Observed observed;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
      observed = of(context);
    }

    @Override
    public void execute(Tuple tuple) {
      observed.tuples.add(tuple.getValues());
      if (tuple.getValue(0).toString().startsWith("reject")) {
        collector.fail(tuple);
      } else {
        collector.ack(tuple);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
