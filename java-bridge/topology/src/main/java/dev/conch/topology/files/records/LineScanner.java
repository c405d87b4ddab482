package dev.conch.topology.files.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.conch.streams.ValueException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/**
 * Cuts bytes into lines at LF, CRLF or CR. Unlike a BufferedReader it bounds a line's length, and
 * carries on after a line that is not UTF-8. A record is one line, unless it is extended.
 */
final class LineScanner {
  static final int MAX_RECORD_BYTES = 32 << 20;
  static final String LIMIT = "the limit of " + (MAX_RECORD_BYTES >> 20) + " MiB";

  private static final int READ_BYTES = 32 << 10;

  private final InputStream in;
  private byte[] buffer = new byte[4 * READ_BYTES];
  private int filled;
  private boolean ended;

  /** The record's place in the input and in the buffer. Other offsets count from its start. */
  private long startPosition;

  private int start;
  private int length = -1;
  private int firstLineLength;
  private long firstLine;
  private long lastLine;
  private boolean oversize;

  LineScanner(InputStream in) {
    this.in = in;
  }

  /** Moves to the next line, if there is one. */
  boolean next() throws IOException {
    while (oversize) {
      drop(length);
      length = findBreak(0);
      oversize = length > MAX_RECORD_BYTES;
    }
    drop(length < 0 ? byteOrderMark() : afterBreak());
    length = 0;
    if (!has(0)) {
      return false;
    }
    length = findBreak(0);
    firstLineLength = length;
    firstLine = ++lastLine;
    oversize = length > MAX_RECORD_BYTES;
    return true;
  }

  /** Adds the next line to the record, unless the input ends or the record would be too large. */
  boolean extend() throws IOException {
    if (oversize) {
      return false;
    }
    int from = afterBreak();
    int end = has(from) ? findBreak(from) : Integer.MAX_VALUE;
    if (end > MAX_RECORD_BYTES) {
      return false;
    }
    length = end;
    lastLine++;
    return true;
  }

  /** Gives back the lines that {@link #extend} added. */
  void retract() {
    length = firstLineLength;
    lastLine = firstLine;
  }

  /** The record, without its last line break. */
  String text() throws ValueException {
    if (oversize) {
      throw new ValueException("the record is larger than " + LIMIT);
    }
    String text = new String(buffer, start, length, UTF_8);
    // That is the fastest decoder, but it replaces bad bytes. The strict one has the last word.
    if (text.indexOf('\uFFFD') >= 0) {
      ByteBuffer bytes = ByteBuffer.wrap(buffer, start, length);
      try {
        return UTF_8.newDecoder().decode(bytes).toString();
      } catch (CharacterCodingException e) {
        throw new ValueException(
            "byte %d (0x%02X) is not valid UTF-8; save the file as UTF-8"
                .formatted(bytes.position() - start + 1, bytes.get()));
      }
    }
    return text;
  }

  int length() {
    return length;
  }

  byte byteAt(int offset) {
    return buffer[start + offset];
  }

  long firstLine() {
    return firstLine;
  }

  long lastLine() {
    return lastLine;
  }

  long position() {
    return startPosition + Math.max(length, 0);
  }

  private int byteOrderMark() throws IOException {
    if ((is(0, 0xFF) && is(1, 0xFE)) || (is(0, 0xFE) && is(1, 0xFF))) {
      // Most lines of UTF-16 would pass as UTF-8 with NULs in them.
      throw new IOException("it is UTF-16; save it as UTF-8");
    }
    return is(0, 0xEF) && is(1, 0xBB) && is(2, 0xBF) ? 3 : 0;
  }

  private int afterBreak() throws IOException {
    return !has(length) ? length : length + (is(length, '\r') && is(length + 1, '\n') ? 2 : 1);
  }

  /** The offset of the next line break or the end of the input, or else one past the limit. */
  private int findBreak(int from) throws IOException {
    int offset = from;
    while (offset <= MAX_RECORD_BYTES && has(offset)) {
      for (int i = start + offset; i < filled; i++) {
        if (buffer[i] == '\n' || buffer[i] == '\r') {
          return i - start;
        }
      }
      offset = filled - start;
    }
    return offset;
  }

  private boolean is(int offset, int expected) throws IOException {
    return has(offset) && byteAt(offset) == (byte) expected;
  }

  private boolean has(int offset) throws IOException {
    while (start + offset >= filled && !ended) {
      if (buffer.length - filled < READ_BYTES) {
        makeRoom();
      }
      int count = in.read(buffer, filled, READ_BYTES);
      ended = count < 0;
      filled += Math.max(count, 0);
    }
    return start + offset < filled;
  }

  private void makeRoom() {
    filled -= start;
    int size = Math.max(4 * READ_BYTES, filled + filled / 2 + READ_BYTES);
    if (size == buffer.length) {
      System.arraycopy(buffer, start, buffer, 0, filled);
    } else {
      buffer = Arrays.copyOfRange(buffer, start, start + size);
    }
    start = 0;
  }

  private void drop(int count) {
    start += count;
    startPosition += count;
  }
}
