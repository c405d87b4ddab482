package dev.conch.topology.files;

import java.util.Locale;

/** How a file holds its records. {@code toString} spells it as a topology file does. */
public enum Format {
  /** One line of text for each record. */
  LINES,
  /** One JSON value on each line. */
  JSONL,
  /** A header, and then one row for each record. */
  CSV;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
