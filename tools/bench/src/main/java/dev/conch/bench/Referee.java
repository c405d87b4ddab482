package dev.conch.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.tuple.Tuple;

/** Counts one trial's outputs, and ends the trial at the first that is not the one due. */
final class Referee implements AutoCloseable {
  /** Storm serializes components, so they find their referee again by its id. */
  private static final Map<String, Referee> ACTIVE = new ConcurrentHashMap<>();

  private static final Duration START_TIMEOUT = Duration.ofSeconds(30);

  private static final int MAX_SHOWN = 100;

  final String id = UUID.randomUUID().toString();
  private final List<Object> cycle;
  private final AtomicLong outputs = new AtomicLong();
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<String> foul = new CompletableFuture<>();

  private Referee(Workload workload) {
    cycle =
        workload.inputs().stream()
            .<Object>flatMap(input -> workload.outputs(input).stream())
            .toList();
  }

  static Referee open(Workload workload) {
    Referee referee = new Referee(workload);
    ACTIVE.put(referee.id, referee);
    return referee;
  }

  static Referee withId(String id) {
    return Objects.requireNonNull(ACTIVE.get(id));
  }

  /** Only the sink's thread calls this. */
  void judge(Tuple output) {
    long seen = outputs.getPlain();
    Object due = cycle.get((int) (seen % cycle.size()));
    if (output.size() != 1 || !Objects.deepEquals(due, output.getValue(0))) {
      foul(
          "output %d is %s, not %s"
              .formatted(seen + 1, show(output.getValues().toArray()), show(due)));
    } else if (output.getMessageId().getAnchors().isEmpty()) {
      foul("output %d is not anchored".formatted(seen + 1));
    }
    outputs.setRelease(seen + 1);
    if (seen == 0) {
      started.complete(null);
    }
  }

  private static String show(Object... values) {
    String text = Arrays.deepToString(values);
    return text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
  }

  void foul(String reason) {
    foul.complete(reason);
    started.complete(null);
  }

  /** Outputs per second. The warm-up starts at the first output. */
  double time(Duration warmup, Duration measure) throws Foul, InterruptedException {
    try {
      started.get(START_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new Foul("no output in " + START_TIMEOUT.toSeconds() + " s");
    }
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

  private void watch(Duration time) throws Foul, InterruptedException {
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
