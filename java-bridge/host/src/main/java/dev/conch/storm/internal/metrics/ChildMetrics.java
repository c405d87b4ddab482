package dev.conch.storm.internal.metrics;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Histogram;
import com.codahale.metrics.Timer;
import dev.conch.streams.Schema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.storm.metric.api.rpc.IShellMetric;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** A child's metrics in Storm's registry: the host's own, and those that the child reports. */
public final class ChildMetrics {
  /** A child that makes a name for each tuple must not fill the heap. */
  private static final int MAX_CHILD_METRICS = 1000;

  private static final class Total {
    final Counter counter;

    /** Storm's counters are whole numbers, so fractions wait here until they add up. */
    double remainder;

    Total(Counter counter) {
      this.counter = counter;
    }
  }

  private final TopologyContext context;
  private volatile LongSupplier held = () -> 0;
  private final Counter restarts;
  private final Histogram batchSize;
  private final Timer roundTrip;
  private final Map<String, Total> totals = new ConcurrentHashMap<>();
  private final Map<String, Number> gauges = new ConcurrentHashMap<>();

  ChildMetrics(TopologyContext context) {
    this.context = context;
    restarts = context.registerCounter("conch-restarts");
    batchSize = context.registerHistogram("conch-batch-size");
    roundTrip = context.registerTimer("conch-round-trip");
    context.registerGauge("conch-held", () -> held.getAsLong());
  }

  void watchHeld(LongSupplier inputs) {
    held = inputs;
  }

  public long restarts() {
    return restarts.getCount();
  }

  /** The child's own counters, by name. */
  public Map<String, Long> counters() {
    Map<String, Long> counts = new HashMap<>();
    totals.forEach((name, total) -> counts.put(name, total.counter.getCount()));
    return counts;
  }

  /** The child's own gauges, by name. */
  public Map<String, Number> gauges() {
    return new HashMap<>(gauges);
  }

  public void restarted() {
    restarts.inc();
  }

  public void measured(int tuples, long roundTripNanos) {
    batchSize.update(tuples);
    roundTrip.update(roundTripNanos, TimeUnit.NANOSECONDS);
  }

  /** Applies a child's metric. A registered metric may throw anything. */
  @SuppressWarnings("deprecation") // IShellMetric is how ShellBolt's users register theirs.
  public void update(String name, @Nullable Object params) throws ValueException {
    Object value = new Conformer(Schema.EMPTY).conform(Type.Scalar.ANY, params);
    if (context.getRegisteredMetricByName(name) instanceof IShellMetric registered) {
      registered.updateMetricFromRPC(value);
    } else if (totals.size() + gauges.size() >= MAX_CHILD_METRICS
        && !totals.containsKey(name)
        && !gauges.containsKey(name)) {
      throw new ValueException("a task has at most " + MAX_CHILD_METRICS + " metrics of its own");
    } else if (value instanceof Number amount && Double.isFinite(amount.doubleValue())) {
      add(totals.computeIfAbsent(name, key -> new Total(context.registerCounter(key))), amount);
    } else if (value instanceof Map<?, ?> map && map.get("gauge") instanceof Number level) {
      if (gauges.put(name, level) == null) {
        context.registerGauge(name, () -> gauges.get(name));
      }
    } else {
      throw new ValueException("its value must be a number, or {\"gauge\": number}");
    }
  }

  private static void add(Total total, Number amount) {
    if (amount instanceof Long whole) {
      total.counter.inc(whole);
    } else {
      total.remainder += amount.doubleValue();
      total.counter.inc((long) total.remainder);
      total.remainder %= 1;
    }
  }
}
