package dev.conch.streams;

import java.io.Serializable;
import java.util.List;

/** One Storm field: a field of a stream, or a member of a flattened one. */
public record Column(List<String> path, Type type) implements Serializable {
  public Column {
    path = List.copyOf(path);
  }

  /** The name that Storm knows, such as {@code Item.X}. */
  public String name() {
    return String.join(".", path);
  }
}
