package dev.conch.cli.workbench;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.TaskStatus;
import dev.conch.connector.Threads;
import dev.conch.storm.internal.conversation.BoltConversation;
import dev.conch.storm.internal.conversation.BoltOutput;
import dev.conch.storm.internal.conversation.Conversation;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.storm.internal.conversation.Input;
import dev.conch.storm.internal.conversation.RouteCheck;
import dev.conch.streams.ValueException;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a bolt one line at a time, so that whatever it does can be put down to that line. Far into
 * a large input it feeds many at once, for speed.
 */
final class TryBoltTask extends TryTask implements BoltOutput, RouteCheck {
  private static final InputLines.Line END = new InputLines.Line(0, "", null);
  private static final int LINES_FED_SINGLY = 1000;
  private static final int READ_AHEAD_CHARS = 1 << 18;
  private static final int LINE_OVERHEAD = 256;
  private static final int MAX_FINAL_TICKS = 12;

  /**
   * How lines are fed.
   *
   * @param from the stream of lines that name none
   * @param typed whether a person is typing them
   * @param patience how long held inputs are waited for at the end
   */
  record Feed(InputLines lines, @Nullable String from, boolean typed, Duration patience) {}

  private static final class LineInput extends Input {
    final long number;

    LineInput(InputTuple tuple, long number, boolean tracked) {
      super(tuple, tracked);
      this.number = number;
    }
  }

  /** {@code lines} has the line that made it due, if any did. */
  private static final class TimerInput extends Input {
    final List<Long> lines;

    TimerInput(InputTuple tuple, List<Long> lines) {
      super(tuple, true);
      this.lines = lines;
    }
  }

  private final Feed feed;
  private final TupleParser parser;
  private final BoltConversation bolt;
  private final @Nullable TryClock clock;
  private final Queue<InputLines.Line> lines = new ConcurrentLinkedQueue<>();
  private final Semaphore room = new Semaphore(READ_AHEAD_CHARS);
  private final Set<Long> unsettled = new LinkedHashSet<>();
  private final boolean tracked;
  private final long tickSeconds;

  private volatile List<Long> current = List.of();
  private volatile @Nullable UsageException unreadable;
  private volatile CountDownLatch prompted = new CountDownLatch(0);
  private boolean inputEnded;
  private boolean flushed;
  private int finalTicks;
  private long quietSince;

  TryBoltTask(TriedComponent tried, StormView storm, EventPrinter printer, Path pidDir, Feed feed)
      throws UsageException {
    super(tried, storm, printer, pidDir);
    this.feed = feed;
    parser = new TupleParser(tried, handshake.offer().limits(), feed.from());
    clock =
        handshake
            .offer()
            .timers()
            .map(stream -> new TryClock(tried.component(), stream))
            .orElse(null);
    bolt = new BoltConversation(handshake, settings, storm.stateSettings(), this);
    bolt.leaveRetriesToDriver();
    tracked =
        !(storm.conf().get(Config.TOPOLOGY_ACKER_EXECUTORS) instanceof Number ackers
            && ackers.intValue() == 0);
    Duration tick = tried.component().tick();
    if (tick != null) {
      tickSeconds = Math.max(1, tick.toSeconds());
    } else {
      tickSeconds =
          storm.conf().get(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS) instanceof Number seconds
              ? seconds.longValue()
              : 0;
    }
  }

  @Override
  Conversation conversation() {
    return bolt;
  }

  @Override
  List<Long> current() {
    return current;
  }

  @Override
  void run(PidDirectory pids) throws InterruptedException, UsageException {
    if (feed.typed()) {
      printer.say(parser.help());
    }
    Thread reader = Threads.daemon("conch-try-input", this::read);
    reader.start();
    try {
      super.run(pids);
    } finally {
      reader.interrupt();
    }
    UsageException failure = unreadable;
    if (failure != null) {
      throw failure;
    }
  }

  /** On a thread of its own, so that a crash need not wait for the next line. */
  private void read() {
    try {
      try {
        for (InputLines.Line line = nextLine(); line != null; line = nextLine()) {
          printer.promptAnswered();
          room.acquire(weight(line));
          lines.add(line);
          supervisor.wake();
        }
      } catch (UsageException e) {
        unreadable = e;
      }
      lines.add(END);
      supervisor.wake();
    } catch (InterruptedException e) {
      // The trial is over.
    }
  }

  /** A terminal is read only at the prompt, since at other times a debugger may be reading it. */
  private InputLines.@Nullable Line nextLine() throws UsageException, InterruptedException {
    if (feed.typed() && !feed.lines().hasReadAhead()) {
      prompted = new CountDownLatch(1);
      supervisor.wake();
      prompted.await();
    }
    return feed.lines().next();
  }

  @Override
  public void beforeTurn(long now) {
    if (excusePause(now)) {
      quietSince = System.nanoTime();
    }
    while (!hasEnded() && isIdle()) {
      if (clock != null && followClock(clock)) {
        return;
      }
      current = List.of();
      if (inputEnded) {
        windUp();
        return;
      }
      List<InputLines.Line> step = nextStep();
      if (step.isEmpty()) {
        return;
      }
      inputEnded = step.get(0).equals(END);
      quietSince = System.nanoTime();
      if (!inputEnded) {
        current = step.stream().map(InputLines.Line::number).toList();
        step.forEach(this::offer);
      } else if (clock != null) {
        clock.end();
      }
    }
  }

  /** Forgets what has expired, or else fires a timer. Returns whether there was either. */
  private boolean followClock(TryClock clock) {
    List<String> expired = clock.expired();
    if (!expired.isEmpty()) {
      bolt.forget(() -> expired);
      supervisor.wake();
      return true;
    }
    TryClock.Timer timer = clock.pollDue();
    if (timer != null) {
      printer.timer(cause(), "fire", timer.key(), timer.at());
      bolt.offer(new TimerInput(clock.tupleOf(timer), cause()));
    }
    return timer != null;
  }

  private void setTime(String text) {
    try {
      if (clock == null) {
        printer.problem(
            current, "bad", "only a bolt with state in the batched delivery has a time");
      } else if (!clock.moveTo(Instant.parse(text))) {
        printer.problem(current, "bad", "the time cannot go back");
      }
    } catch (DateTimeParseException e) {
      printer.problem(current, "bad", "expected a time such as 2024-05-01T12:00:00Z");
    }
  }

  @Override
  public void check(String stream, int task) {
    storm.checkRoute(stream, task);
  }

  @Override
  public void checkTimer(List<Input> anchors) {
    if (anchors.isEmpty()) {
      throw new IllegalArgumentException("a timer needs a key, and its emit has no anchor");
    }
    anchors.forEach(requireNonNull(clock)::keyOf);
  }

  @Override
  public void changed(Map<String, @Nullable String> changes) {
    super.changed(changes);
    if (clock != null) {
      clock.changed(changes);
    }
  }

  /** The lines to feed together. A tick or a time goes alone. */
  private List<InputLines.Line> nextStep() {
    List<InputLines.Line> step = new ArrayList<>();
    for (InputLines.Line line = lines.peek(); line != null; line = lines.peek()) {
      boolean alone = line.number() <= LINES_FED_SINGLY || !line.isTuple();
      if (step.isEmpty() || !alone) {
        step.add(lines.remove());
      }
      if (alone) {
        break;
      }
    }
    step.forEach(line -> room.release(weight(line)));
    return step;
  }

  private static int weight(InputLines.Line line) {
    return line.equals(END) ? 0 : Math.min(READ_AHEAD_CHARS, LINE_OVERHEAD + line.text().length());
  }

  @Override
  public boolean afterTurn() {
    CountDownLatch reader = prompted;
    if (feed.typed() && !hasEnded() && !inputEnded && isIdle() && lines.isEmpty()) {
      printer.prompt();
      reader.countDown();
    }
    flush();
    return false;
  }

  private boolean isIdle() {
    TaskStatus status = bolt.status();
    return status.waitingFor() == null && status.inFlight() == 0;
  }

  private void offer(InputLines.Line line) {
    if (line.isTick()) {
      tick();
      return;
    } else if (line.time() != null) {
      setTime(requireNonNull(line.time()));
      return;
    }
    try {
      bolt.offer(new LineInput(parser.parse(line), line.number(), tracked));
      if (tracked) {
        unsettled.add(line.number());
      }
    } catch (ValueException e) {
      printer.problem(List.of(line.number()), "bad", e.message(true));
    }
  }

  private void tick() {
    List<InputStreamInfo> sources = handshake.offer().inputs();
    InputTuple tick =
        new InputTuple(
            sources.get(sources.size() - 1),
            InputStreamInfo.SYSTEM_TASK,
            List.of(Math.max(1, tickSeconds)));
    printer.tick(current);
    bolt.offer(new Input(tick, false));
  }

  /** The supervisor takes a turn at least once a second, for its heartbeat. */
  private void windUp() {
    if (!flushed && tickSeconds == 0) {
      flushed = true;
      bolt.flush();
    } else if (tickSeconds > 0
        && (finalTicks == 0 || (!unsettled.isEmpty() && finalTicks <= MAX_FINAL_TICKS))) {
      finalTicks++;
      quietSince = System.nanoTime();
      tick();
    } else if (unsettled.isEmpty()) {
      end();
    } else if (System.nanoTime() - quietSince >= feed.patience().toNanos()) {
      printer.problem(
          List.copyOf(unsettled),
          "unacked",
          unsettled.size()
              + (unsettled.size() == 1 ? " input was" : " inputs were")
              + " neither acked nor failed");
      end();
    }
  }

  @Override
  public void carryOut(Effect effect) {
    carryOut(effect, bolt);
  }

  @Override
  public List<Integer> emit(Effect.Output output) {
    if (output.stream().equals(InputStreamInfo.TIMER_STREAM)) {
      Instant at = (Instant) requireNonNull(output.emit().values().get(0));
      output.anchors().forEach(anchor -> setTimer(anchor, at));
      return List.of();
    }
    List<Long> anchors =
        output.anchors().stream().flatMap(input -> linesOf(input).stream()).distinct().toList();
    return show(
        anchors.isEmpty() ? cause() : anchors,
        output.stream(),
        output.emit().values(),
        output.emit().task(),
        !output.anchors().isEmpty());
  }

  private void setTimer(Input anchor, Instant at) {
    TryClock.Timer timer = requireNonNull(clock).set(anchor, at);
    if (timer == null) {
      printer.problem(List.of(), "error", "a key keeps setting timers after the end of the input");
    } else {
      printer.timer(linesOf(anchor), "timer", timer.key(), timer.at());
    }
  }

  private static List<Long> linesOf(Input input) {
    return input instanceof TimerInput timer ? timer.lines : List.of(((LineInput) input).number);
  }

  @Override
  public List<Integer> route(Effect.Output output) {
    return storm.route(output.stream(), output.emit().values(), output.emit().task());
  }

  @Override
  public void ack(Input input) {
    settle(input, true);
  }

  @Override
  public void fail(Input input, @Nullable String error) {
    settle(input, false);
  }

  @Override
  public void retry(Input input, String reason) {
    quietSince = System.nanoTime();
    if (input instanceof LineInput line) {
      unsettled.remove(line.number);
    }
    printer.retry(linesOf(input), reason);
  }

  private void settle(Input input, boolean acked) {
    quietSince = System.nanoTime();
    if (input instanceof LineInput line) {
      unsettled.remove(line.number);
      printer.settled(line.number, acked);
    }
  }
}
