package dev.conch.cli.run;

import dev.conch.cli.console.ChildLog;
import dev.conch.cli.console.Console;
import java.util.HashMap;
import java.util.Map;

/** Where there is no progress display, says now and then what a starting child is waited for. */
final class WaitNotices {
  private static final long FIRST_MILLIS = 10_000;
  private static final long REPEAT_MILLIS = 30_000;

  private final Probes probes;
  private final Map<Probe, Long> dueAt = new HashMap<>();

  WaitNotices(Probes probes) {
    this.probes = probes;
  }

  void printDue(long now) {
    probes.spouts.forEach(task -> printDue(task, now));
    probes.bolts.forEach(task -> printDue(task, now));
  }

  private void printDue(Probe task, long now) {
    String what = task.waitingFor();
    if (what == null) {
      dueAt.remove(task);
    } else if (now >= dueAt.computeIfAbsent(task, unused -> now + FIRST_MILLIS)) {
      Console.print(ChildLog.prefix(task.context), "still starting: waiting for " + what);
      dueAt.put(task, now + REPEAT_MILLIS);
    }
  }
}
