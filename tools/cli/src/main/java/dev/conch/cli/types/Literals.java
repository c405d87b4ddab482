package dev.conch.cli.types;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Users' text as a string literal, which Python and TypeScript spell alike. */
final class Literals {
  /** What would end a line, reorder it on screen, or have no form in UTF-8. */
  private static final Pattern UNSEEN =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}&&[\\x{0}-\\x{FFFF}]]");

  private Literals() {}

  static String quote(String text) {
    String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(text));
    return '"'
        + UNSEEN
            .matcher(escaped)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement("\\u%04x".formatted((int) match.group().charAt(0))))
        + '"';
  }
}
