package dev.conch.conformance.suite;

import dev.conch.streams.file.InvalidFileException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** The suite's own files as paths, whether they are in a folder or a jar. */
final class Resources {
  private static final String FOLDER = "dev/conch/conformance";

  interface Reader<T> {
    T read(Path folder) throws InvalidFileException;
  }

  private Resources() {}

  static <T> T read(Reader<T> reader) throws InvalidFileException {
    Path home =
        Path.of(
            URI.create(
                Resources.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    if (Files.isDirectory(home)) {
      return reader.read(home.resolve(FOLDER));
    }
    try (FileSystem jar = FileSystems.newFileSystem(home)) {
      return reader.read(jar.getPath(FOLDER));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
