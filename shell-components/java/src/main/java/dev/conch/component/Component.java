package dev.conch.component;

import dev.conch.component.internal.runtime.ChildProcess;
import dev.conch.component.internal.runtime.ComponentRunner;
import dev.conch.wire.Framing;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What bolts and spouts share. Handlers are called on one thread, unless a bolt sets its
 * concurrency. Any thread may emit, log or report.
 *
 * @param <S> the sealed interface whose records are the streams
 */
public abstract class Component<S> {
  static {
    // Under Conch's host, a print in a subclass's constructor or main must not reach the pipe.
    ChildProcess.captureIfChild();
  }

  /** The metrics that Storm's own host knows. It dies on any other, so those are dropped. */
  protected Set<String> registeredMetrics = Set.of();

  Component() {}

  abstract ComponentRunner<S> runner();

  /** Called once, before any tuple. An exception here ends the process. */
  protected void initialize(Map<String, ?> conf, Map<String, ?> context) throws Exception {}

  /**
   * Called once at an orderly end, if {@link #initialize} succeeded. It is too late to emit, and
   * the state can only be read.
   */
  protected void close() throws Exception {}

  /** Serves the host on standard input and output, and ends the process when the input ends. */
  public final void run() {
    runner().runAsProcess();
  }

  /**
   * Serves a host on other streams, as in a test, and leaves the process alone.
   *
   * @return 0 when the input ends, 1 if the component could not start or close, 2 for unreadable
   *     input
   */
  public final int run(InputStream in, OutputStream out, Framing framing) {
    return runner().run(in, out, framing);
  }

  /**
   * Emits a record on its stream.
   *
   * @return the tasks that got it if {@link #needTaskIds} is given, or else nothing
   */
  public final List<Integer> emit(S record, EmitOption... options) {
    return runner().emitter().emit(record, EmitOption.merge(options));
  }

  /** Emits flat values, on a stream that needs no record. {@code ""} names the only output. */
  public final List<Integer> emitValues(String stream, List<?> values, EmitOption... options) {
    return runner().emitter().emitValues(stream, values, EmitOption.merge(options));
  }

  /** Makes an emit a direct one. */
  public static EmitOption directTo(int task) {
    if (task <= 0) {
      throw new IllegalArgumentException("a task id is positive, not " + task);
    }
    return new EmitOption(null, null, task, false);
  }

  /** Makes an emit wait for the tasks that got the tuple, which costs a round trip. */
  public static EmitOption needTaskIds() {
    return new EmitOption(null, null, 0, true);
  }

  /**
   * What a component with {@code state: true} remembers through crashes. Whatever was put, integers
   * are read as Long, fractions as Double and records as maps.
   */
  @SuppressWarnings("unchecked") // The caller knows what it keeps there.
  public final <K, V> Map<K, V> state() {
    return (Map<K, V>) state(Object.class, Object.class);
  }

  /** The same state, read as these classes: Integer, Float or a record, for example. */
  public final <K, V> Map<K, V> state(Class<K> key, Class<V> value) {
    return runner().state().view(key, value);
  }

  /**
   * The entries of the state whose keys go on past this one, which is a value or a list of them.
   * The result does not follow later puts and removals.
   */
  public final <V> Map<List<Object>, V> stateUnder(@Nullable Object prefix, Class<V> value) {
    return runner().state().under(prefix, value);
  }

  /** A side table's rows by key, each as its members by name. Ready from {@link #initialize} on. */
  public final Map<Object, Map<String, @Nullable Object>> table(String name) {
    return runner().session().tables.maps(name);
  }

  /**
   * A side table's rows as records, which have the members of the schema's record.
   *
   * @param key String, Integer, Long or Boolean, as the schema types the key
   */
  public final <K, R extends Record> Map<K, R> table(String name, Class<K> key, Class<R> row) {
    return runner().session().tables.records(name, key, row);
  }

  public final void log(String message) {
    log(Level.INFO, message);
  }

  public final void log(Level level, String message) {
    runner().session().log(level, String.valueOf(message));
  }

  /** Reports an error to Storm. The component carries on. */
  public final void reportError(String message) {
    runner().session().reportError(String.valueOf(message));
  }

  public final void reportError(Throwable error) {
    runner().session().reportError(error);
  }

  /** Adds to a counter. */
  public final void reportMetric(String name, long amount) {
    runner().session().reportMetric(name, amount, registeredMetrics);
  }

  /** Sets a gauge. */
  public final void reportGauge(String name, double value) {
    runner().session().reportGauge(name, value, registeredMetrics);
  }

  /** Lets a runner call the protected handlers. */
  class Lifecycle implements ComponentRunner.Lifecycle {
    @Override
    public void initialize(Map<String, ?> conf, Map<String, ?> context) throws Exception {
      Component.this.initialize(conf, context);
    }

    @Override
    public void close() throws Exception {
      Component.this.close();
    }
  }
}
