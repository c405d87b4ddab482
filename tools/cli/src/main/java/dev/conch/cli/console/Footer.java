package dev.conch.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lines that stay at the bottom of a terminal. They lie outside its scrolling region, so they
 * cannot garble what anyone else prints, not even a program at the other end of a pipe.
 */
public final class Footer implements AutoCloseable {
  private static final String CSI = "\033[";
  private static final String SAVE_CURSOR = "\033" + "7";
  private static final String RESTORE_CURSOR = "\033" + "8";
  private static final String SCROLL_OR_DOWN = "\033D";
  private static final Pattern SIZE = Pattern.compile("(\\d+) (\\d+)");

  private int rows;
  private int columns;
  private int reserved;
  private boolean closed;

  /** Whether standard error is a terminal with room for a footer. */
  public synchronized boolean isVisible() {
    return !closed && rows >= 4;
  }

  /** Finds the terminal's size. Call it first, and again when the window changes. */
  public synchronized void measure() {
    release();
    if (System.getenv().getOrDefault("TERM", "dumb").equals("dumb")) {
      return;
    }
    try {
      // Java's own Console tells only of standard input and output.
      Process stty =
          new ProcessBuilder("sh", "-c", "test -t 2 && stty size <&2")
              .redirectError(Redirect.INHERIT)
              .start();
      Matcher size = SIZE.matcher(new String(stty.getInputStream().readAllBytes(), UTF_8));
      if (size.find()) {
        rows = Integer.parseInt(size.group(1));
        columns = Integer.parseInt(size.group(2));
      }
    } catch (IOException noShell) {
      rows = 0;
    }
  }

  /** Replaces the footer's lines. Those beyond half of the screen are left out. */
  public synchronized void show(List<String> lines) {
    if (!isVisible()) {
      return;
    }
    int height = Math.min(lines.size(), rows / 2);
    if (height != reserved) {
      reserve(height);
    }
    StringBuilder screen = new StringBuilder(SAVE_CURSOR + CSI + "?7l");
    for (int i = 0; i < height; i++) {
      String line = Console.plain(lines.get(i));
      screen.append(CSI).append(rows - height + 1 + i).append(";1H" + CSI + "2K");
      screen.append(line, 0, Math.min(line.length(), columns));
    }
    Console.write(screen + CSI + "?7h" + RESTORE_CURSOR);
  }

  private void reserve(int height) {
    release();
    reserved = height;
    String makeRoom = SCROLL_OR_DOWN.repeat(height) + CSI + height + "A";
    Console.write(makeRoom + SAVE_CURSOR + CSI + "1;" + (rows - height) + "r" + RESTORE_CURSOR);
  }

  private void release() {
    if (reserved > 0) {
      Console.write(SAVE_CURSOR + CSI + "r" + RESTORE_CURSOR + CSI + "J");
      reserved = 0;
    }
  }

  @Override
  public synchronized void close() {
    release();
    closed = true;
  }
}
