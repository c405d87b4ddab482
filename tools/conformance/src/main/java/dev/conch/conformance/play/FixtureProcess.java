package dev.conch.conformance.play;

import dev.conch.conformance.suite.Fixture;
import dev.conch.conformance.suite.HandshakeOptions;
import dev.conch.conformance.suite.Mode;
import dev.conch.process.Launch;
import dev.conch.storm.internal.child.Child;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One fixture's process, from its handshake on. It may serve many cases. */
final class FixtureProcess implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofSeconds(25);
  private static final Duration GRACE = Duration.ofMillis(100);
  private static final long POLL_MILLIS = 10;
  private static final int PAUSED_WRITES = 1000;

  /** Keeps slow starters from using up each other's time. A hung one holds nobody up for long. */
  private static final Semaphore STARTS =
      new Semaphore(Runtime.getRuntime().availableProcessors(), true);

  private static final long START_QUEUE_SECONDS = 5;

  final Mode mode;
  final boolean bolt;
  final HandshakeOptions opening;
  final Offer offer;
  final Exchange exchange;

  private final Path folder;
  private final Duration timeout;
  private final Semaphore output = new Semaphore(0);
  private final Deque<FromChild> unread = new ArrayDeque<>();
  private final Child child;
  private FromChild.Pid answer = new FromChild.Pid(0, Form.CLASSIC);
  private @Nullable String end;
  private boolean broken;
  private boolean closing;
  private boolean warm;

  FixtureProcess(Launch launch, Mode mode, String role, HandshakeOptions opening, Duration timeout)
      throws IOException {
    this.mode = mode;
    this.bolt = role.equals("bolt");
    this.opening = opening;
    this.offer = Fixture.offer(bolt, mode.batched(), opening);
    this.exchange = new Exchange(mode.framing());
    this.timeout = timeout;
    this.folder = Files.createTempDirectory("conch-conform");
    Files.createDirectory(file("pids"));
    Map<String, String> env = new HashMap<>(launch.env());
    env.put("CONCH_FRAMING", mode.framing().toString());
    env.put("CONCH_FIXTURE", role);
    env.put("CONCH_FIXTURE_CONCURRENCY", Integer.toString(opening.concurrency()));
    env.put("CONCH_FIXTURE_DIR", folder.toString());
    try {
      this.child =
          new Child(
              "conform",
              new Launch(launch.command(), launch.directory(), env),
              new StrictDecoder(mode.framing(), opening.limits(), exchange),
              line -> exchange.remark("stderr", line),
              output::release);
    } catch (IOException e) {
      deleteFolder();
      throw e;
    }
  }

  /**
   * Shakes hands. Unless {@code strict}, what the host would forgive around the answer is dropped.
   */
  void greet(boolean strict) throws IOException, InterruptedException {
    boolean admitted = STARTS.tryAcquire(START_QUEUE_SECONDS, TimeUnit.SECONDS);
    List<FromChild> early = new ArrayList<>();
    try {
      write(CaseHandshakes.encode(mode.framing(), offer, opening, file("pids")), opening.split());
      listen(
          () -> "an answer to the handshake",
          () -> early.stream().anyMatch(FromChild.Pid.class::isInstance),
          early::add);
    } finally {
      STARTS.release(admitted ? 1 : 0);
    }
    answer = (FromChild.Pid) early.remove(early.size() - 1);
    if (early.stream()
        .anyMatch(
            message -> message instanceof FromChild.Reply || message instanceof FromChild.Sync)) {
      throw new Violation("the first message must be the pid");
    }
    early.addAll(unread);
    unread.clear();
    early.stream()
        .filter(message -> strict || !(message instanceof FromChild.Stray))
        .forEach(unread::add);
  }

  Form form() {
    return answer.form();
  }

  boolean acceptedState() {
    return answer.state();
  }

  int claimedConcurrency() {
    return answer.concurrency();
  }

  boolean readsNonFinite() {
    return answer.nonFinite();
  }

  long claimedPid() {
    return answer.pid();
  }

  /** Whether this is the child, or a process that it started. */
  boolean includes(long pid) {
    return pid == child.pid()
        || ProcessHandle.of(child.pid()).stream()
            .flatMap(ProcessHandle::descendants)
            .anyMatch(process -> process.pid() == pid);
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  byte[] encode(ToChild message, Map<String, @Nullable Object> extra) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    mode.framing().encoder().encode(message, form(), bytes);
    try {
      return FrameSplitter.extend(mode.framing(), bytes.toByteArray(), extra);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(byte[] bytes) {
    new FrameSplitter(mode.framing()).feed(bytes, bytes.length).forEach(exchange::sent);
    child.send(bytes);
  }

  /** Writes in pieces of this size, with pauses that let the child read each on its own. */
  void write(byte[] bytes, int split) throws InterruptedException {
    if (split <= 0) {
      write(bytes);
      return;
    }
    exchange.remark("host", "(writes " + split + " bytes at a time)");
    new FrameSplitter(mode.framing()).feed(bytes, bytes.length).forEach(exchange::sent);
    for (int from = 0; from < bytes.length; from += split) {
      child.send(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + split)));
      if (from / split < PAUSED_WRITES) {
        Thread.sleep(1);
      }
    }
  }

  void closeInput() {
    exchange.remark("host", "(closes standard input)");
    closing = true;
    child.closeInput();
  }

  boolean isClosing() {
    return closing;
  }

  boolean hasEnded() {
    return end != null;
  }

  boolean hasExited() {
    return end != null
        && unread.isEmpty()
        && ProcessHandle.of(child.pid()).filter(ProcessHandle::isAlive).isEmpty();
  }

  /** When the wait that starts now is over. A child has longer until it first answers. */
  long deadline() {
    return System.nanoTime() + patience().toNanos();
  }

  private Duration patience() {
    return warm || timeout.compareTo(START_TIMEOUT) > 0 ? timeout : START_TIMEOUT;
  }

  /** Hands on the child's messages until the condition holds. */
  void listen(Supplier<String> awaited, BooleanSupplier done, Consumer<FromChild> messages)
      throws InterruptedException {
    Duration allowed = patience();
    long deadline = deadline();
    while (!done.getAsBoolean()) {
      FromChild message = unread.poll();
      if (System.nanoTime() - deadline > 0) {
        throw new Violation(
            "expected "
                + awaited.get()
                + ", but it did not come within "
                + allowed.toSeconds()
                + " s");
      } else if (message != null) {
        warm |= message instanceof FromChild.Sync || message instanceof FromChild.Reply;
        messages.accept(message);
      } else if (end != null && (broken || !closing)) {
        throw new Violation("expected " + awaited.get() + ", but the child " + end);
      } else {
        fetch();
      }
    }
    if (broken && closing) {
      throw new Violation("the child " + end);
    }
  }

  private void fetch() throws InterruptedException {
    Child.Output read = output.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS) ? child.poll() : null;
    if (read != null) {
      unread.addAll(read.messages());
      end = read.end();
      broken = read.broken();
    }
  }

  /** Stops the child. Its last words on standard error are in the exchange afterwards. */
  @Override
  public void close() throws IOException {
    try {
      child.stop(GRACE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    deleteFolder();
  }

  private void deleteFolder() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    }
  }
}
