package dev.conch.wire;

import org.jspecify.annotations.Nullable;

/** Bounds a child's text on its way to a log or an error. */
final class Excerpts {
  private static final int MAX_CHARACTERS = 4096;

  private Excerpts() {}

  static String clip(@Nullable Object value) {
    String text = String.valueOf(value);
    return text.length() <= MAX_CHARACTERS ? text : text.substring(0, MAX_CHARACTERS) + "...";
  }
}
