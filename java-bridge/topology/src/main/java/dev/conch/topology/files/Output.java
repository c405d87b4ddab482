package dev.conch.topology.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file, or the standard output that all sinks share. Nothing is buffered here. */
final class Output implements Closeable {
  private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);

  private final OutputStream stream;
  private final boolean shared;

  /** Makes the file and its folders. One that is there is emptied, unless {@code append}. */
  Output(String path, boolean append) throws IOException {
    shared = path.equals(FileChecks.STANDARD);
    if (shared) {
      stream = STDOUT;
    } else {
      Path file = Path.of(path).toAbsolutePath();
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      stream = Files.newOutputStream(file, CREATE, append ? APPEND : TRUNCATE_EXISTING);
    }
  }

  /** Writes whole records, with no other sink's in between. */
  void write(String records) throws IOException {
    byte[] bytes = records.getBytes(UTF_8);
    synchronized (stream) {
      stream.write(bytes);
    }
  }

  /**
   * Whether a failed write means that the reader left. Java says so only in the user's language.
   */
  boolean isStandardPipe() {
    FileKind kind = FileKind.of(FileChecks.STDOUT);
    return shared && (kind == FileKind.PIPE || kind == FileKind.SOCKET);
  }

  @Override
  public void close() throws IOException {
    if (!shared) {
      stream.close();
    }
  }
}
