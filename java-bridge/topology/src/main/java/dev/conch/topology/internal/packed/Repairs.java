package dev.conch.topology.internal.packed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** What a supervisor loses when it extracts a jar: exec bits, links and empty folders. */
public final class Repairs {
  private static final String EXECUTABLE = "executable";
  private static final String FOLDER = "folder";
  private static final String LINK = "link";

  /** Three fields for each repair. They end in NUL, which no path can hold. */
  private final StringBuilder list = new StringBuilder();

  public void executable(String path) {
    add(EXECUTABLE, path, "");
  }

  public void folder(String path) {
    add(FOLDER, path, "");
  }

  public void link(String path, String target) {
    add(LINK, path, target);
  }

  private void add(String kind, String path, String target) {
    list.append(kind).append('\0').append(path).append('\0').append(target).append('\0');
  }

  /** The content of {@link Layout#REPAIRS}. */
  public byte[] toBytes() {
    return list.toString().getBytes(UTF_8);
  }

  /**
   * Repairs an extracted folder, or else a copy of it, and returns the one to use. A worker that
   * runs as the topology's user, or in a container, may only read the supervisor's.
   *
   * @param temporary where the copy goes
   */
  static Path applyOrCopy(Path resources, Path temporary) throws IOException {
    try {
      apply(resources);
      return resources;
    } catch (IOException readOnly) {
      Path copy = Files.createTempDirectory(temporary, "conch-code").toRealPath();
      Path real = resources.toRealPath();
      try (Stream<Path> files = Files.walk(real)) {
        for (Path file : (Iterable<Path>) files::iterator) {
          String name = real.relativize(file).toString();
          if (Files.isRegularFile(file, NOFOLLOW_LINKS) && !name.startsWith(Layout.REPAIRS + ".")) {
            // From a stream, since a copy of the file would be read-only too.
            try (InputStream in = Files.newInputStream(file)) {
              Files.copy(in, inside(copy, name));
            }
          }
        }
      }
      apply(copy);
      return copy;
    }
  }

  /**
   * Repairs an extracted {@code resources} folder, unless that is done. Workers take turns by a
   * lock, which dies with its holder; each repair can be made again; and the mark comes last.
   */
  static synchronized void apply(Path resources) throws IOException {
    Path done = resources.resolve(Layout.REPAIRS + ".done");
    try (FileChannel lock =
        FileChannel.open(resources.resolve(Layout.REPAIRS + ".lock"), CREATE, WRITE)) {
      lock.lock();
      if (!Files.exists(done)) {
        String[] fields = Files.readString(resources.resolve(Layout.REPAIRS)).split("\0", -1);
        for (int i = 0; i + 2 < fields.length; i += 3) {
          repair(fields[i], inside(resources, fields[i + 1]), fields[i + 2]);
        }
        Files.createFile(done);
      }
    }
  }

  private static void repair(String kind, Path path, String target) throws IOException {
    if (kind.equals(FOLDER)) {
      Files.createDirectories(path);
    } else if (kind.equals(LINK)) {
      Files.deleteIfExists(path);
      Files.createSymbolicLink(path, Path.of(target));
    } else if (!path.toFile().setExecutable(true, false) || !Files.isExecutable(path)) {
      throw new IOException("cannot make " + path + " executable");
    }
  }

  /** The place of one of a jar's files, whose folder is made. */
  static Path inside(Path resources, String name) throws IOException {
    Path path = resources.resolve(name).normalize();
    if (!path.startsWith(resources.normalize())) {
      throw new IOException("the jar names a file outside itself: " + name);
    }
    Path folder = Objects.requireNonNull(path.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    return path;
  }
}
