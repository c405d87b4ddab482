package dev.conch.kafka;

import dev.conch.streams.ValueException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a message into a tuple. Each task has its own copy, and uses it from one thread. */
@FunctionalInterface
public interface MessageDecoder extends Serializable {
  /** Called in the task, before its first message. */
  default void open(Map<String, Object> conf) {}

  /** The stream's flat values. A message that is refused is set aside. */
  List<@Nullable Object> decode(String message) throws ValueException;
}
