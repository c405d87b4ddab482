package dev.conch.cli.inspect;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Counts tuples by task, exactly, and finds the hottest keys in bounded memory by the Misra-Gries
 * method: when too many keys are held, each loses one count, and those at zero are dropped.
 */
final class Load {
  private static final int HELD_KEYS = 100_000;
  private static final int SHOWN_KEYS = 10;

  private static final class Tally {
    final String key;
    final int index;
    long count;

    Tally(String key, int index) {
      this.key = key;
      this.index = index;
    }
  }

  private final Tasks tasks;
  private final long[] byTask;
  private final Map<String, Tally> byKey = new HashMap<>();
  private long total;
  private long undercount;

  Load(Tasks tasks) {
    this.tasks = tasks;
    byTask = new long[tasks.count()];
  }

  void add(String key, int index) {
    total++;
    byTask[index]++;
    byKey.computeIfAbsent(key, unused -> new Tally(key, index)).count++;
    if (byKey.size() > HELD_KEYS) {
      undercount++;
      byKey.values().removeIf(tally -> --tally.count == 0);
    }
  }

  boolean isEmpty() {
    return total == 0;
  }

  void print(PrintWriter out) {
    out.println(" task  index      tuples   share");
    for (int index = 0; index < byTask.length; index++) {
      out.println(row(index, byTask[index]));
    }
    double skew = (double) Arrays.stream(byTask).max().orElse(0) * byTask.length / total;
    out.printf(Locale.ROOT, "The busiest task gets %.2f times an even share.%n%n", skew);
    out.println(" task  index      tuples   share  hottest keys");
    byKey.values().stream()
        .sorted(Comparator.<Tally>comparingLong(tally -> -tally.count).thenComparing(t -> t.key))
        .limit(SHOWN_KEYS)
        .forEach(tally -> out.println(row(tally.index, tally.count) + "  " + tally.key));
    if (undercount > 0) {
      out.println(
          "There are so many keys that each one's count may be up to " + undercount + " too low.");
    }
  }

  private String row(int index, long count) {
    return String.format(
        Locale.ROOT,
        "%5d  %5d  %10d  %5.1f%%",
        tasks.firstId() + index,
        index,
        count,
        100.0 * count / total);
  }
}
