package dev.conch.cli.letters;

import dev.conch.cli.console.Console;
import dev.conch.kafka.DeadLetter;
import dev.conch.kafka.DeadLetterTopics.Totals;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A few lines for each letter, with long values cut short and control characters spelt out. */
record TextLetters(PrintWriter out, boolean sent) implements LetterReport {
  private static final int MOST_CHARACTERS = 200;
  private static final int MOST_BYTES = 32;

  @Override
  public void add(DeadLetter letter) {
    line(letter.place() + ", " + Instant.ofEpochMilli(letter.timestamp()));
    line("  cause:  " + letter.cause());
    if (letter.key() != null) {
      line("  key:    " + brief(letter.key()));
    }
    letter.headers().forEach(each -> line("  header: " + each.name() + "=" + brief(each.value())));
    line("  value:  " + brief(letter.value()));
  }

  private static String brief(byte @Nullable [] bytes) {
    if (bytes == null) {
      return "(null)";
    }
    String size = " (" + bytes.length + " bytes)";
    String text = LetterReport.text(bytes).orElse(null);
    if (text == null) {
      String hex = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, MOST_BYTES));
      return "0x" + hex + (bytes.length > MOST_BYTES ? "..." : "") + size;
    }
    return text.codePointCount(0, text.length()) <= MOST_CHARACTERS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MOST_CHARACTERS)) + "..." + size;
  }

  @Override
  public void end(Totals totals) {
    totals.missing().forEach(topic -> line("the topic '" + topic + "' does not exist"));
    line(
        (totals.waiting() == 1 ? "1 dead letter" : totals.waiting() + " dead letters")
            + (sent ? " sent back" : "")
            + (totals.replayed() == 0 ? "" : "; " + totals.replayed() + " sent back earlier")
            + (totals.others() == 0 ? "" : "; " + totals.others() + " not from this source"));
  }

  private void line(String text) {
    out.print(Console.plain(text) + "\n");
  }

  @Override
  public void close() {
    out.flush();
  }
}
