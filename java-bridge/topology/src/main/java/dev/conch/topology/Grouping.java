package dev.conch.topology;

import java.util.List;

/**
 * How a stream is shared among a bolt's tasks.
 *
 * @param columns the Storm fields of the key; empty unless the mode is keyed
 */
public record Grouping(Mode mode, List<String> columns) {
  public Grouping {
    columns = List.copyOf(columns);
  }

  /** Storm's groupings. */
  public enum Mode {
    SHUFFLE,
    LOCAL_OR_SHUFFLE,
    GLOBAL,
    ALL,
    NONE,
    DIRECT,
    FIELDS,
    PARTIAL_KEY;

    public boolean keyed() {
      return this == FIELDS || this == PARTIAL_KEY;
    }
  }
}
