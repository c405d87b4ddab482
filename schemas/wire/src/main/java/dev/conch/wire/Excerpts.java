package dev.conch.wire;

/** Bounds a child's text on its way to a log or an error. */
final class Excerpts {
  private static final int MAX_CHARACTERS = 4096;

  private Excerpts() {}

  static String clip(String text) {
    return text.length() <= MAX_CHARACTERS ? text : text.substring(0, MAX_CHARACTERS) + "...";
  }
}
