package dev.conch.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import org.apache.storm.tuple.Tuple;

/** Counts one trial's outputs, and ends the trial at the first that is not the one due. */
final class Referee implements AutoCloseable {
  /** Storm serializes components, so they find their referee again by its id. */
  private static final Map<String, Referee> ACTIVE = new ConcurrentHashMap<>();

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final int MAX_SHOWN = 100;

  /** The places of the inputs that a run sends. One that starts late has one output for each. */
  record Span(long start, long end) {
    static final Span ALL = new Span(0, Long.MAX_VALUE);
  }

  final Span span;
  final String id = UUID.randomUUID().toString();
  private final Workload workload;
  private final LongFunction<Object> dueAt;
  private final AtomicLong outputs = new AtomicLong();
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> acked = new CompletableFuture<>();
  private final CompletableFuture<String> foul = new CompletableFuture<>();

  private Referee(Workload workload, Span span) {
    this.workload = workload;
    this.span = span;
    dueAt = workload.outputs();
    outputs.set(span.start());
  }

  static Referee open(Workload workload, Span span) {
    Referee referee = new Referee(workload, span);
    ACTIVE.put(referee.id, referee);
    return referee;
  }

  static Referee withId(String id) {
    return Objects.requireNonNull(ACTIVE.get(id));
  }

  /** Only the sink's thread calls this. */
  void judge(Tuple output) {
    long seen = outputs.getPlain();
    Object due = dueAt.apply(seen);
    if (output.size() != 1 || !Objects.deepEquals(due, output.getValue(0))) {
      foul(
          "output %d is %s, not %s"
              .formatted(seen + 1, show(output.getValues().toArray()), show(due)));
    } else if (output.getMessageId().getAnchors().isEmpty()) {
      foul("output %d is not anchored".formatted(seen + 1));
    }
    outputs.setRelease(seen + 1);
    if (seen == span.start()) {
      started.complete(null);
    }
  }

  private static String show(Object... values) {
    String text = Arrays.deepToString(values);
    return text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
  }

  void firstAck() {
    acked.complete(null);
  }

  void foul(String reason) {
    foul.complete(reason);
  }

  /** A counter has started once an input is acked, for by then its store has caught up. */
  void awaitStart() throws Foul, InterruptedException {
    try {
      CompletableFuture.anyOf(workload.counts() ? acked : started, foul)
          .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw stalled();
    }
    watch(Duration.ZERO);
  }

  void awaitMore(int count) throws Foul, InterruptedException {
    long goal = outputs.get() + count;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (outputs.get() < goal) {
      if (System.nanoTime() > deadline) {
        throw stalled();
      }
      watch(Duration.ofMillis(5));
    }
  }

  private static Foul stalled() {
    return new Foul("no output in " + PATIENCE.toSeconds() + " s");
  }

  /** Outputs per second. */
  double time(Duration warmup, Duration measure) throws Foul, InterruptedException {
    awaitStart();
    watch(warmup);
    long before = outputs.get();
    long start = System.nanoTime();
    watch(measure);
    long count = outputs.get() - before;
    if (count == 0) {
      throw new Foul("no output while it was measured");
    }
    return count * 1e9 / (System.nanoTime() - start);
  }

  void watch(Duration time) throws Foul, InterruptedException {
    try {
      throw new Foul(foul.get(time.toNanos(), TimeUnit.NANOSECONDS));
    } catch (ExecutionException | TimeoutException e) {
      // The time passed with no foul.
    }
  }

  @Override
  public void close() {
    ACTIVE.remove(id);
  }

  /** Why a trial has no score. */
  static final class Foul extends Exception {
    Foul(String reason) {
      super(reason, null, false, false);
    }
  }
}
