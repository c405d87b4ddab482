package dev.conch.storm.internal.child;

import dev.conch.connector.Threads;
import dev.conch.process.Launch;
import dev.conch.process.Recording.Kind;
import dev.conch.storm.internal.recording.Recorder;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Decoder;
import dev.conch.wire.FromChild;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One operating-system process. Threads of its own serve its three pipes, so that whoever owns it
 * is never blocked by what the process does or fails to do.
 */
public final class Child {
  private static final byte[] CLOSE = new byte[0];
  private static final int READ_SIZE = 1 << 16;
  private static final int READS_AHEAD = 4;

  /** How long the rest of the output may take to arrive once the child is known to be lost. */
  private static final long LAST_WORDS_MILLIS = 100;

  /**
   * The messages of one read.
   *
   * @param end if nothing more will come, why not
   * @param broken whether that is because of something that the child sent
   */
  public record Output(List<FromChild> messages, @Nullable String end, boolean broken) {}

  /**
   * How a child ended.
   *
   * @param status its exit status, or null if it had to be stopped
   */
  public record Exit(@Nullable Integer status, List<String> lastStderr) {}

  private final ProcessTree tree;
  private final Recorder recorder;
  private final boolean showValues;
  private final Consumer<Child> onOutput;
  private final StderrLines stderr;
  private final BlockingQueue<byte[]> writes = new LinkedBlockingQueue<>();
  private final BlockingQueue<Output> outputs = new ArrayBlockingQueue<>(READS_AHEAD);
  private final AtomicInteger unwritten = new AtomicInteger();
  private final ReentrantLock writing = new ReentrantLock();
  private final Thread reader;
  private final Thread stderrReader;
  private final Thread writer;
  private volatile boolean reading;
  private volatile int lastReadBytes;
  private volatile boolean stopping;

  /**
   * Starts the process. {@code onOutput} is run, on another thread, when {@link #poll} has
   * something.
   */
  public Child(
      String name, Launch launch, Decoder decoder, Consumer<String> stderrLog, Runnable onOutput)
      throws IOException {
    this(name, launch, decoder, stderrLog, child -> onOutput.run(), Recorder.OFF, true);
  }

  /**
   * The same, with all three pipes copied to the recorder, which the caller ends. No more is read
   * while {@code onOutput} runs.
   */
  Child(
      String name,
      Launch launch,
      Decoder decoder,
      Consumer<String> stderrLog,
      Consumer<Child> onOutput,
      Recorder recorder,
      boolean showValues)
      throws IOException {
    this.showValues = showValues;
    this.tree = new ProcessTree(launch);
    this.recorder = recorder;
    this.onOutput = onOutput;
    this.stderr = new StderrLines(stderrLog);
    this.reader = Threads.daemon(name + "-stdout", () -> read(decoder));
    this.stderrReader =
        Threads.daemon(
            name + "-stderr",
            () -> stderr.drain(recorder.tap(Kind.STDERR, tree.root().getErrorStream())));
    this.writer = Threads.daemon(name + "-stdin", this::writeQueued);
    reader.start();
    stderrReader.start();
    writer.start();
  }

  public long pid() {
    return tree.root().pid();
  }

  /** Queues bytes for standard input. */
  public void send(byte[] bytes) {
    unwritten.incrementAndGet();
    writes.add(bytes);
  }

  /**
   * Gives the bytes their place in standard input. Unless others are before them, it returns their
   * write, which the calling thread must run, and which blocks if the pipe is full.
   */
  @Nullable Runnable reserveWrite(byte[] bytes) {
    if (unwritten.get() > 0 || Thread.currentThread() != reader || !writing.tryLock()) {
      send(bytes);
      return null;
    }
    return () -> {
      try {
        write(bytes);
      } catch (IOException e) {
        // The writer meets the same error, and reports it.
        send(bytes);
      } finally {
        writing.unlock();
      }
    };
  }

  /** Whether bytes are queued behind those being written. */
  boolean isCongested() {
    return !writes.isEmpty();
  }

  /** Closes standard input, once what is queued has been written. */
  public void closeInput() {
    writes.add(CLOSE);
  }

  /** The next output, if there is any. */
  public @Nullable Output poll() {
    return outputs.poll();
  }

  boolean isFrozen() {
    return tree.isFrozen();
  }

  int lastReadBytes() {
    return lastReadBytes;
  }

  boolean hasOutput() {
    return !outputs.isEmpty();
  }

  /**
   * Closes standard input, then sends TERM, then KILL, to the whole tree, with this long for each.
   */
  public Exit stop(Duration grace) throws InterruptedException {
    closeInput();
    return kill(grace);
  }

  /**
   * Closes standard input, and passes on the child's messages until it has exited or the time is
   * up. Returns whether it exited.
   */
  boolean awaitExit(Duration patience, Consumer<FromChild> messages) throws InterruptedException {
    closeInput();
    long deadline = System.nanoTime() + patience.toNanos();
    for (long left = patience.toNanos(); left > 0; left = deadline - System.nanoTime()) {
      boolean exited = !tree.root().isAlive();
      Output output = outputs.poll(LAST_WORDS_MILLIS, TimeUnit.MILLISECONDS);
      if (output != null) {
        output.messages().forEach(messages);
        if (output.end() != null) {
          return tree.root().waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
      } else if (exited && reading) {
        return true;
      }
    }
    return !tree.root().isAlive();
  }

  /** As {@link #stop}, but standard input stays open, since its end means an orderly one. */
  Exit kill(Duration grace) throws InterruptedException {
    stopping = true;
    outputs.clear();
    Integer status = null;
    try {
      if (tree.root().waitFor(grace.toNanos(), TimeUnit.NANOSECONDS)) {
        status = tree.root().exitValue();
      }
    } finally {
      tree.stop(grace);
      reader.interrupt();
      writer.interrupt();
    }
    stderrReader.join(LAST_WORDS_MILLIS);
    if (recorder.isOn()) {
      reader.join(LAST_WORDS_MILLIS);
    }
    return new Exit(status, stderr.lastLines());
  }

  private void read(Decoder decoder) {
    byte[] bytes = new byte[READ_SIZE];
    List<FromChild> messages = new ArrayList<>();
    Output last;
    try (InputStream stdout = recorder.tap(Kind.STDOUT, tree.root().getInputStream())) {
      try {
        for (int length = readSome(stdout, bytes); length >= 0; length = readSome(stdout, bytes)) {
          decoder.feed(bytes, length, messages::add);
          if (!messages.isEmpty()) {
            hand(new Output(messages, null, false));
            messages = new ArrayList<>();
          }
        }
        decoder.end(messages::add);
        last = new Output(messages, "closed its standard output", false);
      } catch (BrokenFrameException e) {
        last = new Output(messages, "broke the protocol: " + e.message(showValues), true);
      }
      hand(last);
    } catch (IOException | RuntimeException e) {
      hand(new Output(messages, "could not be read from: " + e, true));
    }
  }

  private int readSome(InputStream stdout, byte[] bytes) throws IOException {
    reading = true;
    int length = stdout.read(bytes);
    reading = false;
    lastReadBytes = length;
    return length;
  }

  private void write(byte[] bytes) throws IOException {
    // First, so that the child's answer cannot be recorded before it.
    recorder.add(Kind.STDIN, bytes);
    OutputStream stdin = tree.root().getOutputStream();
    stdin.write(bytes);
    stdin.flush();
  }

  private void writeQueued() {
    try (OutputStream unusedClosed = tree.root().getOutputStream()) {
      while (tree.root().isAlive()) {
        byte[] bytes = writes.poll(LAST_WORDS_MILLIS * 5, TimeUnit.MILLISECONDS);
        if (bytes == null) {
          continue;
        }
        writing.lockInterruptibly();
        try {
          if (bytes == CLOSE) {
            recorder.add(Kind.STDIN_CLOSED, bytes);
            return;
          }
          write(bytes);
          unwritten.decrementAndGet();
        } finally {
          writing.unlock();
        }
      }
    } catch (IOException e) {
      // Reported below, unless the end of standard output says it first.
    } catch (InterruptedException e) {
      return;
    }
    reportOnceDrained();
  }

  /** A grandchild can keep standard output open, so its end cannot be the only sign of a loss. */
  private void reportOnceDrained() {
    try {
      do {
        reader.join(LAST_WORDS_MILLIS);
      } while (reader.isAlive() && !reading && !stopping);
    } catch (InterruptedException e) {
      return;
    }
    if (reader.isAlive()) {
      hand(new Output(List.of(), "closed its standard input", false));
    }
  }

  private void hand(Output output) {
    try {
      if (!stopping) {
        outputs.put(output);
        onOutput.accept(this);
      }
    } catch (InterruptedException e) {
      // Only stop() interrupts, and it wants no more output.
    }
  }
}
