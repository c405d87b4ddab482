package dev.conch.cli.pack;

import dev.conch.topology.PortableFile;
import dev.conch.topology.packed.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds a place in the jar for each file that a topology names, or refuses it. */
final class NamedFiles implements PortableFile.Mover {
  private static final Pattern SCRIPT = Pattern.compile(".*\\.(py|[cm]?[jt]s|rb|pl|sh|php|R|java)");

  /** The files from outside the project, and their names under {@code resources}. */
  final Map<Path, String> outside = new LinkedHashMap<>();

  /** The absolute paths in commands, which stay as they are. */
  final Set<String> expected = new LinkedHashSet<>();

  private final Tree project;
  private final Path directory;

  /** {@code directory} is the project's folder as the user spelt it. */
  NamedFiles(Tree project, Path directory) {
    this.project = project;
    this.directory = directory.normalize();
  }

  @Override
  public String file(Path file, String what) {
    if (!Files.isRegularFile(file)) {
      String why = Files.exists(file) ? "it is not a regular file" : "no such file";
      throw Refusal.unusable("cannot pack " + what + ", " + file + ": " + why);
    }
    Path real;
    try {
      real = file.toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (real.startsWith(project.root())) {
      refuseLeftOut(real, what + " is " + project.root().relativize(real));
      return "./" + project.root().relativize(real);
    }
    // The name is kept, since its ending may say the format.
    String name = Layout.OUTSIDE + "/" + (outside.size() + 1) + "/" + file.getFileName();
    return "../" + outside.computeIfAbsent(real, unused -> name);
  }

  @Override
  public String word(String word, String component) {
    Path root = project.root();
    Path written = Path.of(word).normalize();
    Path path =
        written.startsWith(directory)
            ? root.resolve(directory.relativize(written))
            : root.resolve(written).normalize();
    if (word.isEmpty() || !Files.exists(path)) {
      return word;
    }
    String use = "the command of '" + component + "' names " + word;
    // An absolute folder may be a place for output, which must not move into the jar.
    if (path.startsWith(root) && !(written.isAbsolute() && Files.isDirectory(path))) {
      // A bare word, such as the program `node`, only looks like a file of the project.
      if (word.contains("/") || Files.isRegularFile(path)) {
        refuseLeftOut(path, use);
      }
      boolean takesDetour = written.isAbsolute() || written.startsWith("..");
      return takesDetour ? "./" + root.relativize(path) : word;
    } else if (!written.isAbsolute() || SCRIPT.matcher(word).matches()) {
      throw Refusal.unfit(
          use
              + ", which is outside the topology file's folder;"
              + " move it in, or make a link to it there and name that");
    }
    expected.add(word);
    return word;
  }

  private void refuseLeftOut(Path path, String use) {
    Optional<String> blocked = project.blocked(path);
    if (blocked.isPresent()) {
      throw Refusal.unfit(use + ", but " + blocked.get());
    }
  }
}
