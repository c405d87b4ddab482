package dev.conch.conformance.suite;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something that a child did, or is expected to do, whatever message carried it. In an expected
 * event, null leaves a part open. Inputs go by their number in the case.
 */
public sealed interface Event {
  /** Whether what the child did is this expected event. */
  default boolean matches(Event seen) {
    return equals(seen);
  }

  /** The event as a case writes it. */
  String describe();

  /** What ties an emit to the tuple tree. */
  record Ties(@Nullable Set<Long> anchors, @Nullable Boolean tracked, @Nullable Object id) {
    boolean matches(Ties seen) {
      return allows(anchors, seen.anchors)
          && allows(tracked, seen.tracked)
          && (id == null || TupleValues.same(id, seen.id));
    }

    String describe() {
      return part("anchors", anchors) + part("tracked", tracked) + part("id", id);
    }
  }

  record Emitted(
      String stream, List<@Nullable Object> values, int task, @Nullable Boolean asks, Ties ties)
      implements Event {
    @Override
    public boolean matches(Event seen) {
      return seen instanceof Emitted emit
          && stream.equals(emit.stream)
          && task == emit.task
          && allows(asks, emit.asks)
          && ties.matches(emit.ties)
          && TupleValues.same(values, emit.values);
    }

    @Override
    public String describe() {
      return "{emit: "
          + TupleValues.show(values)
          + ", stream: "
          + stream
          + part("task", task == 0 ? null : task)
          + part("asks", asks)
          + ties.describe()
          + "}";
    }
  }

  record Refused(String stream, @Nullable String why, Ties ties) implements Event {
    @Override
    public boolean matches(Event seen) {
      return seen instanceof Refused refused
          && stream.equals(refused.stream)
          && ties.matches(refused.ties);
    }

    @Override
    public String describe() {
      return "{refuse: " + stream + ties.describe() + part("because", why) + "}";
    }
  }

  record Settled(boolean acked, long input) implements Event {
    @Override
    public String describe() {
      return (acked ? "{ack: " : "{fail: ") + input + "}";
    }
  }

  /** What became of a key of the state, which goes by its canonical text. */
  record Changed(String key, boolean removed, @Nullable Object value) implements Event {
    @Override
    public boolean matches(Event seen) {
      return seen instanceof Changed change
          && key.equals(change.key)
          && removed == change.removed
          && TupleValues.same(value, change.value);
    }

    @Override
    public String describe() {
      String shown = TupleValues.clip(key, TupleValues.SHOWN);
      return removed
          ? "{removed: " + shown + "}"
          : "{saved: " + shown + ", value: " + TupleValues.show(value) + "}";
    }
  }

  record Applied(long input) implements Event {
    @Override
    public String describe() {
      return "{applied: " + input + "}";
    }
  }

  record Logged(String text, @Nullable Integer level) implements Event {
    @Override
    public boolean matches(Event seen) {
      return seen instanceof Logged log && log.text.contains(text) && allows(level, log.level);
    }

    @Override
    public String describe() {
      return "{log: " + TupleValues.show(text) + part("level", level) + "}";
    }
  }

  /** Here a null is not open: it stands for an error that asks for no retry. */
  record Reported(String text, @Nullable List<Long> retry) implements Event {
    @Override
    public boolean matches(Event seen) {
      return seen instanceof Reported error
          && error.text.contains(text)
          && Objects.equals(retry, error.retry);
    }

    @Override
    public String describe() {
      return "{error: " + TupleValues.show(text) + part("retry", retry) + "}";
    }
  }

  record Measured(boolean gauge, String name, double value) implements Event {
    @Override
    public String describe() {
      return (gauge ? "{gauge: " : "{count: ") + name + ", value: " + value + "}";
    }
  }

  record Synced() implements Event {
    @Override
    public String describe() {
      return "sync";
    }
  }

  record Finished() implements Event {
    @Override
    public String describe() {
      return "finish";
    }
  }

  private static boolean allows(@Nullable Object expected, @Nullable Object seen) {
    return expected == null || expected.equals(seen);
  }

  private static String part(String key, @Nullable Object value) {
    return value == null ? "" : ", " + key + ": " + TupleValues.show(value);
  }
}
