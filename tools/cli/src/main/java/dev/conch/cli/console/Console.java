package dev.conch.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes whole lines to standard error, as plain text whoever wrote them. */
public final class Console {
  private static final PrintStream ERR =
      new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8);

  /** What a terminal would obey: control characters but tab, and changes of direction. */
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}&&[^\\t]]");

  private Console() {}

  /** Prints a text, with the prefix in front of each of its lines. */
  public static void print(String prefix, String text) {
    write(format(prefix, text));
  }

  public static String format(String prefix, String text) {
    StringBuilder lines = new StringBuilder();
    for (String line : text.stripTrailing().split("\r?\n", -1)) {
      lines.append(plain(prefix + line)).append('\n');
    }
    return lines.toString();
  }

  /** The line with its control characters spelt out. */
  public static String plain(String line) {
    return CONTROL.matcher(line).replaceAll(Console::escape);
  }

  private static String escape(MatchResult control) {
    int code = control.group().charAt(0);
    return Matcher.quoteReplacement(
        code < 0x100 ? String.format("\\x%02x", code) : String.format("\\u%04x", code));
  }

  /** One system call, so that no other writer to the terminal gets in between. */
  static void write(String text) {
    ERR.writeBytes(text.getBytes(UTF_8));
  }
}
