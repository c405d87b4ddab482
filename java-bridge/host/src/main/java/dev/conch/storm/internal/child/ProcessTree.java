package dev.conch.storm.internal.child;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.conch.process.Launch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A child and everything that it starts. Once the child is dead its descendants can no longer be
 * found through it, and once the host is dead nothing of Java's runs. So the child leads a process
 * group, its environment carries a mark, and a small shell beside it signals both when told to or
 * when its pipe from the host closes.
 */
final class ProcessTree {
  private static final String MARK = "CONCH_CHILD";

  private static final String SWEEPER =
      """
      trap '' HUP INT TERM
      group=$1 mark=$2
      signal() {
        kill -s "$1" -- "-$group" || kill -s "$1" "$group"
        for file in $(grep -ls "$mark" /proc/[0-9]*/environ); do
          file=${file#/proc/}
          kill -s "$1" "${file%/environ}"
        done
      }
      read -r _; signal TERM
      read -r _ || sleep 1; signal KILL
      """;

  /** A session of its own also keeps a terminal's Ctrl-C from the child. macOS has no setsid. */
  private static final List<String> NEW_SESSION =
      Stream.of("/usr/bin/setsid", "/bin/setsid")
          .filter(program -> Files.isExecutable(Path.of(program)))
          .limit(1)
          .toList();

  private final Process root;
  private final Process sweeper;

  ProcessTree(Launch launch) throws IOException {
    String mark = UUID.randomUUID().toString();
    ProcessBuilder builder = inNewSession(launch.command());
    builder.directory(launch.directory() == null ? null : launch.directory().toFile());
    builder.environment().putAll(launch.env());
    builder.environment().put(MARK, mark);
    root = builder.start();
    try {
      sweeper =
          inNewSession(
                  List.of(
                      "/bin/sh",
                      "-c",
                      SWEEPER,
                      "conch-sweeper",
                      Long.toString(root.pid()),
                      MARK + "=" + mark))
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      root.destroyForcibly();
      throw e;
    }
  }

  private static ProcessBuilder inNewSession(List<String> command) {
    return new ProcessBuilder(Stream.concat(NEW_SESSION.stream(), command.stream()).toList());
  }

  Process root() {
    return root;
  }

  /** Whether a signal has stopped the child or a descendant. Only Linux tells. */
  boolean isFrozen() {
    return Stream.concat(Stream.of(root.toHandle()), root.descendants())
        .anyMatch(ProcessTree::isFrozen);
  }

  private static boolean isFrozen(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid(), "status"), ISO_8859_1)
          .contains("State:\tT (stopped)");
    } catch (IOException e) {
      return false;
    }
  }

  /** Sends TERM to all, gives the child this long to end, and sends KILL to whatever is left. */
  void stop(Duration grace) throws InterruptedException {
    List<ProcessHandle> descendants = root.isAlive() ? root.descendants().toList() : List.of();
    try (OutputStream orders = sweeper.getOutputStream()) {
      orders.write('\n');
      orders.flush();
      root.waitFor(grace.toNanos(), TimeUnit.NANOSECONDS);
      orders.write('\n');
    } catch (IOException e) {
      // Someone killed the sweeper. What Java can see is killed below.
    } finally {
      // Process.destroy would also close the pipes, and lose the last of standard error.
      root.toHandle().destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
    root.waitFor(1, TimeUnit.SECONDS);
    sweeper.waitFor(1, TimeUnit.SECONDS);
  }
}
