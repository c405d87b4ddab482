package dev.conch.process;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.conch.storm.internal.recording.Recorder;
import dev.conch.wire.Framing;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link Recorder} kept of one child, a chunk at a time. The format is described in
 * docs/reference/recordings.md.
 */
public final class Recording implements Closeable {
  public static final int VERSION = 1;
  public static final String SIGNATURE = "conch-recording ";

  /** A longer write is kept as several chunks. */
  public static final int MAX_CHUNK_BYTES = 1 << 24;

  public static final int CHUNK_HEAD_BYTES = 1 + Long.BYTES + Integer.BYTES;
  private static final int MAX_VERSION_DIGITS = 9;

  /** What a chunk holds. */
  public enum Kind {
    /** The first chunk, which {@link #header} gives and {@link #next} does not. */
    HEADER('H'),
    /** Bytes from the host to the child. */
    STDIN('I'),
    /** Bytes from the child to the host. */
    STDOUT('O'),
    STDERR('E'),
    /** The host closed the child's standard input. It has no bytes. */
    STDIN_CLOSED('C'),
    /** How the child ended, as words that follow "the child". Missing if the host died first. */
    END('X');

    public final byte tag;

    Kind(char tag) {
      this.tag = (byte) tag;
    }
  }

  /**
   * Whose exchange this is.
   *
   * @param restarts how many children the task had before this one
   * @param framing {@code json} or {@code protobuf}
   * @param directory the child's working directory
   */
  public record Header(
      String component,
      int task,
      int restarts,
      Instant started,
      String framing,
      int maxFrameBytes,
      int maxDepth,
      List<String> command,
      Path directory) {

    public byte[] toBytes() throws IOException {
      Properties keys = new Properties();
      keys.setProperty("component", component);
      keys.setProperty("task", Integer.toString(task));
      keys.setProperty("restarts", Integer.toString(restarts));
      keys.setProperty("started", started.toString());
      keys.setProperty("framing", framing);
      keys.setProperty("maxFrameBytes", Integer.toString(maxFrameBytes));
      keys.setProperty("maxDepth", Integer.toString(maxDepth));
      keys.setProperty("directory", directory.toString());
      for (int i = 0; i < command.size(); i++) {
        keys.setProperty("command." + i, command.get(i));
      }
      StringWriter text = new StringWriter();
      keys.store(text, null);
      return text.toString().getBytes(UTF_8);
    }

    private static Header parse(String text) throws IOException {
      Properties keys = new Properties();
      keys.load(new StringReader(text));
      List<String> command = new ArrayList<>();
      do {
        command.add(required(keys, "command." + command.size()));
      } while (keys.containsKey("command." + command.size()));
      return new Header(
          required(keys, "component"),
          Integer.parseInt(required(keys, "task")),
          Integer.parseInt(required(keys, "restarts")),
          Instant.parse(required(keys, "started")),
          Framing.named(required(keys, "framing")).toString(),
          Integer.parseInt(required(keys, "maxFrameBytes")),
          Integer.parseInt(required(keys, "maxDepth")),
          List.copyOf(command),
          Path.of(required(keys, "directory")));
    }

    private static String required(Properties keys, String key) {
      String value = keys.getProperty(key);
      if (value == null) {
        throw new IllegalArgumentException("it has no '" + key + "'");
      }
      return value;
    }
  }

  /**
   * One read or write, or an event.
   *
   * @param nanos the time since the child was started
   * @param offset where {@code bytes} are in the file
   */
  @SuppressWarnings("ArrayRecordComponent") // Chunks are large, and are never compared.
  public record Chunk(Kind kind, long nanos, byte[] bytes, long offset) {
    public String text() {
      return new String(bytes, UTF_8);
    }
  }

  /** The file is no recording, or is damaged or cut off. What was read before it is sound. */
  public static final class DamagedException extends IOException {
    private static final long serialVersionUID = 1;

    DamagedException(long offset, String cause) {
      super("byte " + offset + " of the file: " + cause);
    }
  }

  private final InputStream in;
  private final Header header;
  private long offset;

  /** Reads as far as the header. The stream should be a buffered one. */
  public Recording(InputStream in) throws IOException {
    this.in = in;
    readVersion();
    long start = offset;
    Chunk first = next();
    if (first == null || first.kind() != Kind.HEADER) {
      throw new DamagedException(start, "the recording has no header");
    }
    try {
      header = Header.parse(first.text());
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new DamagedException(start, "the header cannot be read: " + e.getMessage());
    }
  }

  public static Recording open(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file));
    try {
      return new Recording(in);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Whether a recording comes next in the stream, which is left where it was. */
  public static boolean isNext(BufferedInputStream in) throws IOException {
    in.mark(SIGNATURE.length());
    int matched = 0;
    while (matched < SIGNATURE.length() && in.read() == SIGNATURE.charAt(matched)) {
      matched++;
    }
    in.reset();
    return matched == SIGNATURE.length();
  }

  public Header header() {
    return header;
  }

  /** The next chunk, or null at the end of the file. */
  public @Nullable Chunk next() throws IOException {
    long start = offset;
    ByteBuffer head = ByteBuffer.wrap(read(CHUNK_HEAD_BYTES));
    if (!head.hasRemaining()) {
      return null;
    }
    byte tag = head.get();
    Kind kind =
        Arrays.stream(Kind.values())
            .filter(known -> known.tag == tag)
            .findAny()
            .orElseThrow(
                () -> new DamagedException(start, "no chunk starts with 0x%02x".formatted(tag)));
    if (head.limit() < CHUNK_HEAD_BYTES) {
      throw cutOff();
    }
    long nanos = head.getLong();
    int length = head.getInt();
    if (length < 0 || length > MAX_CHUNK_BYTES) {
      throw new DamagedException(
          offset - Integer.BYTES, "a chunk is longer than " + MAX_CHUNK_BYTES + " bytes");
    }
    byte[] bytes = read(length);
    if (bytes.length < length) {
      throw cutOff();
    }
    return new Chunk(kind, nanos, bytes, start + CHUNK_HEAD_BYTES);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private void readVersion() throws IOException {
    if (!SIGNATURE.equals(new String(read(SIGNATURE.length()), US_ASCII))) {
      throw new DamagedException(0, "this is not a recording");
    }
    String version = "";
    while (!version.endsWith("\n") && version.length() <= MAX_VERSION_DIGITS) {
      byte[] next = read(1);
      if (next.length == 0) {
        throw cutOff();
      }
      version += (char) next[0];
    }
    if (!version.equals(VERSION + "\n")) {
      throw new DamagedException(
          SIGNATURE.length(),
          version.matches("\\d+\n")
              ? "the recording has version " + version.strip() + "; this Conch reads " + VERSION
              : "the first line is damaged, as when a recording is copied as text");
    }
  }

  private byte[] read(int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    offset += bytes.length;
    return bytes;
  }

  private DamagedException cutOff() {
    return new DamagedException(
        offset, "the recording is cut off, as when its disk filled up or its host was killed");
  }
}
