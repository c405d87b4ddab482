package dev.conch.kafka;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import dev.conch.flow.pertuple.SourceSpout;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.utils.Utils;
import org.awaitility.core.ThrowingRunnable;

/** Plays Storm's executor, and the topology below it, for one task of a source. */
final class SourceDriver implements AutoCloseable {
  enum Answer {
    ACK,
    FAIL,
    HOLD
  }

  final SourceSpout source;
  final List<String> emitted = new ArrayList<>();
  final List<Object> held = new ArrayList<>();
  final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
  Function<String, Answer> topology = text -> Answer.ACK;

  /** The group is named as the topic is. */
  static SourceSettings settings(String brokers, String topic, Map<String, String> properties) {
    return new SourceSettings(
        brokers,
        List.of(topic),
        topic,
        SourceSettings.Start.EARLIEST,
        topic + "-dead",
        properties,
        true);
  }

  SourceDriver(SourceSettings settings) {
    this(settings, Map.of(), 0, 1);
  }

  SourceDriver(SourceSettings settings, Map<String, Object> conf, int task, int tasks) {
    MessageDecoder decoder =
        text -> {
          if (text.startsWith("bad")) {
            throw new ValueException("it is bad", text + " is bad");
          } else if (text.startsWith("odd")) {
            throw new IllegalStateException(text);
          } else if (text.equals("fatal")) {
            throw new StackOverflowError("while decoding");
          }
          return List.of(text);
        };
    KafkaSource made =
        new KafkaSource(settings, StreamSchema.untyped("default", List.of("text")), decoder);
    source = Utils.javaDeserialize(Utils.javaSerialize(new SourceSpout(made)), SourceSpout.class);
    source.open(conf, Fixtures.context(task, tasks, List.of("text")), new Collector());
    source.activate();
  }

  void until(ThrowingRunnable assertion) {
    Fixtures.eventually(
        () -> {
          drain();
          assertion.run();
        });
  }

  void drain() {
    for (int before = -1; before < emitted.size(); ) {
      before = emitted.size();
      source.nextTuple();
    }
  }

  void ackHeld() {
    held.forEach(source::ack);
    held.clear();
  }

  List<String> errors() {
    return faults.stream().map(fault -> fault.kind() + " " + fault.getMessage()).toList();
  }

  TaskStatus status() {
    return source.runningTask().status();
  }

  @Override
  public void close() {
    source.close();
  }

  private final class Collector extends SpoutOutputCollector {
    Collector() {
      super(null);
    }

    /** Answers before it returns, as Storm does with acking off. */
    @Override
    public List<Integer> emit(String stream, List<Object> values, Object id) {
      String text = (String) values.get(0);
      emitted.add(text);
      switch (topology.apply(text)) {
        case ACK -> source.ack(id);
        case FAIL -> source.fail(id);
        case HOLD -> held.add(id);
      }
      return List.of();
    }

    @Override
    public void reportError(Throwable error) {
      faults.add((Fault) error);
    }
  }
}
