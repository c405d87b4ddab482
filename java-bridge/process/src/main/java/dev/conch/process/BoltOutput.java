package dev.conch.process;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a bolt's work goes. {@code T} is the caller's own handle for an input. */
public interface BoltOutput<T> {
  /**
   * Emits, directly if {@code task} is not 0, and returns the tasks that got the tuple. May throw.
   */
  List<Integer> emit(String stream, List<T> anchors, List<@Nullable Object> values, int task);

  /** Throws if it is known that {@link #emit} would, for this stream and task. */
  default void checkRoute(String stream, int task) {}

  /** A stateful bolt has committed these values, by key, as JSON. Null is a removal. */
  default void changed(Map<String, @Nullable String> changes) {}

  void ack(T input);

  void fail(T input);

  void resetTimeout(T input);
}
