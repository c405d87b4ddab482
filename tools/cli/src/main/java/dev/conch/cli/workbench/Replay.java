package dev.conch.cli.workbench;

import dev.conch.process.Launch;
import dev.conch.process.Recording;
import dev.conch.storm.internal.child.Child;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Decoder;
import dev.conch.wire.Emit;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a recording to a fresh child. Each write waits until the child has given as many answers as
 * the recorded one had by then. Answers are counted, not compared, since a child may batch them
 * differently from one run to the next.
 */
final class Replay {
  private static final Duration STOP_GRACE = Duration.ofSeconds(1);

  private final Recording recording;
  private final Framing framing;
  private final EventPrinter printer;
  private final long patience;
  private final Path pidDir;
  private final Semaphore output = new Semaphore(0);
  private final Child child;

  /** Null once the recorded child has broken the protocol. */
  private @Nullable Decoder recorded;

  private long owed;
  private long errors;
  private long lastSentAt;
  private long lastChunkAt;
  private String recordedEnd = "";
  private Child.@Nullable Output last;
  private volatile boolean stopped;

  Replay(
      Recording recording,
      Launch launch,
      EventPrinter printer,
      Duration patience,
      PidDirectory pids)
      throws IOException {
    Recording.Header header = recording.header();
    Map<String, String> env = new HashMap<>(launch.env());
    env.put("CONCH_FRAMING", header.framing());
    this.recording = recording;
    this.printer = printer;
    this.patience = patience.toNanos();
    this.pidDir = pids.pidDir();
    this.framing = Framing.named(header.framing());
    Limits limits = new Limits(header.maxFrameBytes(), header.maxDepth());
    this.recorded = framing.decoder(limits);
    this.child =
        new Child(
            "conch replay",
            new Launch(launch.command(), launch.directory(), env),
            framing.decoder(limits),
            line -> {
              printer.log(List.of(), new FromChild.Log(FromChild.Log.INFO, line));
              printer.flush();
            },
            output::release);
    pids.onClose(this::abandon);
  }

  /** Throws if the recording cannot be read. */
  void run() throws IOException, InterruptedException {
    ByteArrayOutputStream handshake = new ByteArrayOutputStream();
    boolean greeted = false;
    boolean inputOpen = true;
    for (Recording.Chunk chunk = next(); chunk != null; chunk = next()) {
      lastChunkAt = inputOpen ? chunk.nanos() : lastChunkAt;
      if (chunk.kind() == Recording.Kind.STDIN && greeted) {
        send(chunk.bytes());
      } else if (chunk.kind() == Recording.Kind.STDIN) {
        handshake.write(chunk.bytes());
        // With side tables it can fill several chunks.
        greeted = chunk.bytes().length < Recording.MAX_CHUNK_BYTES;
        if (greeted) {
          send(RecordedHandshake.withPidDir(handshake.toByteArray(), framing, pidDir));
        }
      } else if (chunk.kind() == Recording.Kind.STDOUT && inputOpen) {
        expect(chunk.bytes());
      } else if (chunk.kind() == Recording.Kind.STDIN_CLOSED) {
        inputOpen = false;
      } else if (chunk.kind() == Recording.Kind.END) {
        recordedEnd = chunk.text();
      }
    }
    if (!greeted) {
      throw new IOException("nothing was sent to the recorded child");
    }
    listen(() -> false);
    conclude();
  }

  /** A host that was killed leaves a recording that is cut off, and still worth playing. */
  private Recording.@Nullable Chunk next() throws IOException {
    try {
      return recording.next();
    } catch (Recording.DamagedException e) {
      printer.problem(List.of(), "bad", e.getMessage() + "; playing what comes before it");
      return null;
    }
  }

  private void expect(byte[] bytes) {
    try {
      if (recorded != null) {
        recorded.feed(bytes, bytes.length, message -> owed += answers(message));
      }
    } catch (BrokenFrameException e) {
      recorded = null;
    }
  }

  private static long answers(FromChild message) {
    if (message instanceof FromChild.Reply reply) {
      long[] answers = {reply.worked() + reply.emits().stream().filter(Emit::needTaskIds).count()};
      reply.acks().forEach(id -> answers[0]++);
      reply.fails().forEach(id -> answers[0]++);
      return answers[0];
    }
    return message instanceof FromChild.Pid || message instanceof FromChild.Sync ? 1 : 0;
  }

  private void send(byte[] bytes) throws InterruptedException {
    listen(() -> owed <= 0);
    if (last != null) {
      return;
    }
    if (owed > 0) {
      printer.say("the child is " + owed + " short of the recorded answers; going on without them");
      owed = 0;
    }
    lastSentAt = lastChunkAt;
    child.send(bytes);
  }

  /** Gives the child the time that the recorded one had and some more, anew after each answer. */
  private void listen(BooleanSupplier enough) throws InterruptedException {
    long allowed = patience + Math.max(0, lastChunkAt - lastSentAt);
    long deadline = System.nanoTime() + allowed;
    while (last == null && !enough.getAsBoolean()) {
      printer.flush();
      if (!output.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        return;
      }
      Child.Output heard = child.poll();
      if (heard != null) {
        long before = owed;
        heard.messages().forEach(this::show);
        last = heard.end() == null ? null : heard;
        deadline = before > 0 && owed < before ? System.nanoTime() + allowed : deadline;
      }
      if (System.nanoTime() - deadline > 0) {
        return;
      }
    }
  }

  private void show(FromChild message) {
    owed -= answers(message);
    if (message instanceof FromChild.Reply reply) {
      reply.emits().forEach(this::show);
      reply.fails().forEach(id -> printer.settled(id, false));
      reply.acks().forEach(id -> printer.settled(id, true));
    } else if (message instanceof FromChild.Log line) {
      printer.log(List.of(), line);
    } else if (message instanceof FromChild.Stray text) {
      printer.log(List.of(), new FromChild.Log(FromChild.Log.INFO, text.text()));
    } else if (message instanceof FromChild.Metric metric) {
      printer.metric(List.of(), metric);
    } else if (message instanceof FromChild.ErrorReport error && error.retry() != null) {
      printer.retry(error.retry(), error.text());
    } else if (message instanceof FromChild.ErrorReport error) {
      errors++;
      printer.problem(List.of(), "error", error.text());
    }
  }

  private void show(Emit emit) {
    if (emit.refusal() != null) {
      printer.problem(emit.anchors(), "refused", emit.refusal());
      return;
    }
    printer.emit(
        emit.anchors(),
        emit.stream().isEmpty() ? "default" : emit.stream(),
        List.of(),
        emit.values(),
        emit.task(),
        !emit.anchors().isEmpty() || emit.id() != null);
  }

  /**
   * Storm's clients exit with an error when their input ends, so only an earlier exit is a crash.
   */
  private void conclude() throws InterruptedException {
    Child.Output end = last;
    Child.Exit exit = child.stop(STOP_GRACE);
    stopped = true;
    String ended = exit.status() == null ? "was killed" : "exited with status " + exit.status();
    String verdict;
    if (end != null) {
      String crash = end.broken() || exit.status() == null ? end.end() + ", and " + ended : ended;
      String stderr =
          exit.lastStderr().isEmpty()
              ? ""
              : "\nits last lines of standard error:\n  " + String.join("\n  ", exit.lastStderr());
      printer.problem(List.of(), "crash", "the child " + crash + stderr);
      verdict = "the replay crashed the child: it " + crash;
    } else if (exit.status() == null) {
      printer.problem(
          List.of(), "crash", "the child did not exit when its input ended, and was killed");
      verdict = "the replay left the child hanging";
    } else {
      verdict =
          "the replay did not crash the child" + (errors == 0 ? "" : ", but it reported an error");
    }
    printer.say(verdict + (recordedEnd.isEmpty() ? "" : "\nthe recorded child " + recordedEnd));
  }

  private void abandon() {
    try {
      if (!stopped) {
        stopped = true;
        child.stop(STOP_GRACE);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
