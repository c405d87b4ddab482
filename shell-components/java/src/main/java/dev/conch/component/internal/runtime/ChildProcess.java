package dev.conch.component.internal.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.conch.component.Level;
import dev.conch.streams.internal.Setting;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A process that one component has to itself: its standard streams, and its end. */
public final class ChildProcess implements ProcessHooks {
  static final String FRAMING_VARIABLE = "CONCH_FRAMING";

  /** The host's own timeout comes first, so that it is the one to report. */
  private static final long AFTER_HOST_SECS = 2;

  private final StandardStreams.LogLines printed = StandardStreams.capture();
  private final PrintStream errors = System.err;
  private final Thread loop = Thread.currentThread();
  private Set<Thread> fromSetUp = Set.of();
  private boolean orderly;

  public static void captureIfChild() {
    if (isChild()) {
      StandardStreams.capture();
    }
  }

  /**
   * Whether Conch's host started this process. A child's own subprocess inherits the variable, but
   * it has other pipes than the child, while a launcher such as {@code sh} shares them.
   */
  private static boolean isChild() {
    if (System.getenv(FRAMING_VARIABLE) == null) {
      return false;
    }
    try {
      ProcessHandle self = ProcessHandle.current();
      for (ProcessHandle ancestor = self.parent().orElse(null);
          ancestor != null && hasVariable(ancestor);
          ancestor = ancestor.parent().orElse(null)) {
        if (!pipes(ancestor).equals(pipes(self))) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      // There is no /proc, or the ancestor is another user's.
      return true;
    }
  }

  private static boolean hasVariable(ProcessHandle process) throws IOException {
    String environment = Files.readString(file(process, "environ"), ISO_8859_1);
    return ("\0" + environment).contains("\0" + FRAMING_VARIABLE + "=");
  }

  private static List<Path> pipes(ProcessHandle process) throws IOException {
    return List.of(
        Files.readSymbolicLink(file(process, "fd/0")),
        Files.readSymbolicLink(file(process, "fd/1")));
  }

  private static Path file(ProcessHandle process, String name) {
    return Path.of("/proc", Long.toString(process.pid()), name);
  }

  @Override
  public void connected(ChildSession session) {
    StandardStreams.connect(session);
  }

  @Override
  public void initialized() {
    fromSetUp = Set.copyOf(Thread.getAllStackTraces().keySet());
  }

  @Override
  public void closing(ChildSession session) {
    orderly = true;
    int seconds = Setting.STOP_TIMEOUT_SECS.in(session.handshake.conf());
    Thread timeout = new Thread(() -> haltAfter(seconds), "conch-stop-timeout");
    timeout.setDaemon(true);
    timeout.start();
  }

  /** For a host that does not kill its child. */
  private void haltAfter(int seconds) {
    try {
      TimeUnit.SECONDS.sleep(seconds + AFTER_HOST_SECS);
      errors.printf(
          "still at work %d s after its input ended (%s)%n",
          seconds, Setting.STOP_TIMEOUT_SECS.name());
      Runtime.getRuntime().halt(1);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void ended(ChildSession session) {
    if (orderly && new OtherThreads(loop, fromSetUp).awaitIdle()) {
      session.log(
          Level.WARN,
          "a task that is scheduled for later is not awaited: await it or cancel it in close()");
    }
    printed.endLine();
    // Shutdown hooks may still log and emit, and nothing can be made to run after them.
    session.outbox.flushFromNowOn();
  }

  @Override
  public void exit(int status) {
    System.exit(status);
  }

  @Override
  public void crashed(Thread thread, Throwable error) {
    try {
      error.printStackTrace(errors);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
