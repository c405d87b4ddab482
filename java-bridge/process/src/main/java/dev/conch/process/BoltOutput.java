package dev.conch.process;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a bolt's work goes. {@code T} is the caller's own handle for an input. */
public interface BoltOutput<T> {
  /**
   * Emits, directly if {@code task} is not 0, and returns the tasks that got the tuple. May throw.
   */
  List<Integer> emit(String stream, List<T> anchors, List<@Nullable Object> values, int task);

  void ack(T input);

  void fail(T input);

  void resetTimeout(T input);
}
