package dev.conch.bench;

import java.util.Locale;

/** Why an entry has no score. */
enum Verdict {
  /** It gave an output that was not the one due. */
  WRONG,
  /** It stalled, crashed or failed an input. */
  FAILED,
  SKIPPED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
