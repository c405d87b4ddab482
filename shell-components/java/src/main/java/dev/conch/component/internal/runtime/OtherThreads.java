package dev.conch.component.internal.runtime;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The threads that a component leaves behind. A JVM would wait for ever for those of an executor
 * that nobody shuts down, so their stacks are read to tell work from waiting for work.
 */
final class OtherThreads {
  private static final long SAMPLE_MILLIS = 50;

  /** A second of samples, in which a task that is handed over or soon due gets going. */
  private static final int FIRST_SAMPLES = 20;

  private static final Pattern WAITS_FOR_WORK =
      Pattern.compile(
          "java\\.util\\.concurrent\\.\\S*(Queue|Deque)\\.(take|poll)\\w*"
              + "|java\\.lang\\.Thread\\.join"
              + "|sun\\.nio\\.ch\\.(SelectorImpl\\.select|Net\\.accept)");
  private static final Pattern READS =
      Pattern.compile("sun\\.nio\\.ch\\.(NioSocket|SocketChannel)Impl\\.read");
  private static final Pattern SCHEDULES =
      Pattern.compile("\\S*\\$DelayedWorkQueue\\.take|java\\.util\\.TimerThread\\.mainLoop");

  private final Thread loop;
  private final Set<Thread> fromSetUp;

  /** A thread of these that reads a socket is listening, where a later one expects an answer. */
  OtherThreads(Thread loop, Set<Thread> fromSetUp) {
    this.loop = loop;
    this.fromSetUp = fromSetUp;
  }

  /** Waits until none is at work, and says whether one still has a task for a later time. */
  boolean awaitIdle() {
    boolean wasIdle = false;
    for (int sample = 0; ; sample++) {
      List<Map.Entry<Thread, StackTraceElement[]>> others =
          Thread.getAllStackTraces().entrySet().stream()
              .filter(each -> !each.getKey().isDaemon())
              .filter(each -> !each.getKey().equals(loop))
              .toList();
      boolean idle =
          ForkJoinPool.commonPool().isQuiescent()
              && others.stream().allMatch(each -> isIdle(each.getKey(), each.getValue()));
      if (idle && (others.isEmpty() || (wasIdle && sample >= FIRST_SAMPLES))) {
        return others.stream()
            .filter(each -> each.getKey().getState() == Thread.State.TIMED_WAITING)
            .anyMatch(each -> has(each.getValue(), SCHEDULES));
      }
      wasIdle = idle;
      try {
        Thread.sleep(SAMPLE_MILLIS);
      } catch (InterruptedException e) {
        // A handler may have left this thread interrupted, and the others still need their time.
        wasIdle = false;
      }
    }
  }

  private boolean isIdle(Thread thread, StackTraceElement[] stack) {
    // A Timer that waits has only the JDK's frames, and the JVM's own last thread has none.
    boolean isTimer =
        has(stack, SCHEDULES)
            && Stream.of(stack).allMatch(frame -> frame.getClassName().startsWith("java."));
    return stack.length == 0
        || isTimer
        || has(stack, WAITS_FOR_WORK)
        || (fromSetUp.contains(thread) && has(stack, READS));
  }

  private static boolean has(StackTraceElement[] stack, Pattern method) {
    return Stream.of(stack)
        .anyMatch(
            frame -> method.matcher(frame.getClassName() + "." + frame.getMethodName()).matches());
  }
}
