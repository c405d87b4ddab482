package dev.conch.topology;

import dev.conch.connector.Sink;
import dev.conch.connector.Source;
import dev.conch.files.Format;
import dev.conch.files.records.ReadOptions;
import dev.conch.flow.batched.window.WindowSpec;
import dev.conch.kafka.RecordLayout;
import dev.conch.kafka.SinkSettings;
import dev.conch.kafka.SourceSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What does a component's work. */
public sealed interface Kind {

  /** A child process. */
  record Command(List<String> command, Map<String, String> env) implements Kind {}

  /** A Storm spout or bolt in the JVM, with its constructor's arguments as the file gives them. */
  record JvmClass(String className, List<Object> args) implements Kind {}

  /**
   * Windows of event time.
   *
   * @param size zero for sessions
   * @param every the time from one window's start to the next's or, for sessions, the gap
   */
  record Window(Duration size, Duration every, List<WindowSpec.Compute> computes) implements Kind {}

  /** A file source. The path, or glob, is absolute, or {@code -} for standard input. */
  record Read(String path, Format format, ReadOptions options) implements Kind {}

  /** A file sink. The path is absolute, or {@code -} for standard output. */
  record Write(String path, Format format, boolean escapeFormulas) implements Kind {}

  /** A Kafka source. */
  record KafkaRead(
      SourceSettings settings, Decoding decoding, RecordLayout layout, ReadOptions options)
      implements Kind {
    /** What its messages are. */
    public enum Decoding {
      TEXT,
      JSON,
      BYTES
    }

    KafkaRead outsideGroup() {
      return new KafkaRead(settings.outsideGroup(), decoding, layout, options);
    }
  }

  /** A Kafka sink, which sends JSON or else values as they are. */
  record KafkaWrite(SinkSettings settings, boolean json) implements Kind {}

  /** A source that a program puts in place of the file's, as for a test. */
  record CustomSource(Source source) implements Kind {}

  /** A sink that a program adds, or puts in place of the file's. */
  record CustomSink(Sink sink) implements Kind {}
}
