package dev.conch.cli.console;

import java.util.Locale;
import org.apache.storm.multilang.ShellMsg;
import org.apache.storm.multilang.ShellMsg.ShellLogLevel;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ShellLogHandler;
import org.apache.storm.utils.ShellProcess;
import org.jspecify.annotations.Nullable;

/** Prints a child's log on standard error, behind its component and task. */
public final class ChildLog implements ShellLogHandler {
  private String prefix = "";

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
    ShellLogLevel level = message.getLogLevel();
    if (level == null || level == ShellLogLevel.INFO) {
      Console.print(prefix, message.getMsg());
    } else if (Logging.isVerbose() || level.compareTo(ShellLogLevel.INFO) > 0) {
      Console.print(prefix + level.name().toLowerCase(Locale.ROOT) + ": ", message.getMsg());
    }
  }
}
