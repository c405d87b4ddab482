package dev.conch.conformance.host;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import org.apache.storm.multilang.ShellMsg;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ShellLogHandler;
import org.apache.storm.utils.ShellProcess;
import org.jspecify.annotations.Nullable;

/** Hands a child's log lines to its case's collector. Hosts make it by name, so it is public. */
public final class LogTap implements ShellLogHandler {
  static final String COLLECTOR = "collector";

  private @Nullable Collector collector;

  @Override
  public void setUpContext(Class<?> owner, ShellProcess process, TopologyContext context) {
    collector = (Collector) context.getExecutorData(COLLECTOR);
  }

  @Override
  public void log(ShellMsg line) {
    String level = line.getLogLevel().name().toLowerCase(Locale.ROOT);
    requireNonNull(collector).logs.add(level + ": " + line.getMsg());
  }
}
