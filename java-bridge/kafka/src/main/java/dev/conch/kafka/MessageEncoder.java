package dev.conch.kafka;

import dev.conch.streams.ValueException;
import java.io.Serializable;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** Turns a tuple into a message. Each task has its own copy, and uses it from one thread. */
@FunctionalInterface
public interface MessageEncoder extends Serializable {
  /** Called in the task, before its first tuple. */
  default void open(Map<String, Object> conf, TopologyContext context) {}

  /** The text of one field or, if {@code field} is null, of the whole tuple. */
  String encode(Tuple input, @Nullable String field) throws ValueException;
}
