package dev.conch.cli.console;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.multilang.ShellMsg;
import org.apache.storm.multilang.ShellMsg.ShellLogLevel;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ShellLogHandler;
import org.apache.storm.utils.ShellProcess;
import org.jspecify.annotations.Nullable;

/** Prints a child's log on standard error, behind its component and task. */
public final class ChildLog implements ShellLogHandler {
  private static final String STDERR_HEADING = "\nits last lines of standard error:\n";
  private static final int REMEMBERED_LINES = 40;

  /** The lines last printed behind each prefix. */
  private static final Map<String, Deque<String>> SHOWN = new ConcurrentHashMap<>();

  private static volatile boolean muted;

  private String prefix = "";

  /** Drops all further lines, so that the error that ends a run is not buried under its echoes. */
  public static void mute() {
    muted = true;
  }

  /** Cuts the quoted standard error off a fault's message, if all of it has just been printed. */
  public static String withoutEcho(String prefix, String fault) {
    int at = fault.lastIndexOf(STDERR_HEADING);
    if (at < 0) {
      return fault;
    }
    Deque<String> shown = shown(prefix);
    String quoted = fault.substring(at + STDERR_HEADING.length());
    synchronized (shown) {
      return quoted.lines().map(String::strip).allMatch(shown::contains)
          ? fault.substring(0, at)
          : fault;
    }
  }

  private static Deque<String> shown(String prefix) {
    return SHOWN.computeIfAbsent(prefix, unused -> new ArrayDeque<>());
  }

  private void remember(String line) {
    Deque<String> shown = shown(prefix);
    synchronized (shown) {
      if (shown.size() == REMEMBERED_LINES) {
        shown.remove();
      }
      shown.add(line.strip());
    }
  }

  /** What goes in front of each line about a task. */
  public static String prefix(TopologyContext context) {
    return "[" + context.getThisComponentId() + ":" + context.getThisTaskId() + "] ";
  }

  @Override
  public void setUpContext(Class<?> owner, @Nullable ShellProcess child, TopologyContext context) {
    prefix = prefix(context);
  }

  @Override
  public void log(ShellMsg message) {
    if (muted) {
      return;
    }
    ShellLogLevel level = message.getLogLevel();
    if (level == null || level == ShellLogLevel.INFO) {
      Console.print(prefix, message.getMsg());
      remember(message.getMsg());
    } else if (Logging.isVerbose() || level.compareTo(ShellLogLevel.INFO) > 0) {
      Console.print(prefix + level.name().toLowerCase(Locale.ROOT) + ": ", message.getMsg());
    }
  }
}
