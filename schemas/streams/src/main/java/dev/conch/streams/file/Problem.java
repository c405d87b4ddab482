package dev.conch.streams.file;

import java.io.Serializable;

/**
 * One thing that is wrong with a file. Line and column count from 1, and are 0 for the file as a
 * whole; the column alone is 0 for a whole line. The fix and the source line may be empty.
 */
public record Problem(
    String file, int line, int column, String rule, String message, String fix, String sourceLine)
    implements Serializable {
  private static final int SHOWN_AROUND_COLUMN = 80;

  /** The problem as a terminal shows it, on several lines. */
  public String render() {
    StringBuilder text = new StringBuilder(printable(file));
    if (line > 0) {
      text.append(':').append(line).append(column > 0 ? ":" + column : "");
    }
    text.append(": ").append(printable(message)).append(" [").append(rule).append(']');
    if (!sourceLine.isBlank()) {
      int caret = Math.min(column - 1, sourceLine.length());
      int from = Math.max(0, caret - SHOWN_AROUND_COLUMN);
      int to = Math.min(sourceLine.length(), caret + SHOWN_AROUND_COLUMN);
      text.append("\n    ").append(printable(sourceLine.substring(from, to)));
      text.append("\n    ").append(" ".repeat(caret - from)).append('^');
    }
    if (!fix.isEmpty()) {
      text.append("\n  ").append(printable(fix));
    }
    return text.toString();
  }

  /** A file's text must not reach the terminal as an escape sequence. */
  private static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }
}
