package dev.conch.files;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.SourceReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * The files that an input's path names: one file, all those under a folder, or those of a glob.
 *
 * @param base the file itself, or the folder in which the search starts
 * @param glob what is searched for, or nothing for one file
 */
public record InputFiles(Path base, String glob) {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final int PADDED_DIGITS = 20;

  /** The part of a path that exists is taken as it is, even if it has wildcards in it. */
  public static InputFiles of(String text) {
    Path path = Path.of(text);
    if (!text.equals(FileChecks.STANDARD) && Files.isDirectory(path)) {
      return new InputFiles(path, "**");
    }
    Path base = path;
    while (!Files.exists(base) && WILDCARD.matcher(base.toString()).find()) {
      base = base.resolveSibling("");
    }
    return new InputFiles(base, base.equals(path) ? "" : base.relativize(path).toString());
  }

  public boolean isOneFile() {
    return glob.isEmpty();
  }

  /**
   * The files in the order of their names, in which 9 comes before 10.
   *
   * @throws IOException if a folder or glob has none, or cannot be searched
   */
  public List<Path> list() throws IOException {
    if (isOneFile()) {
      return List.of(base);
    }
    int depth = glob.contains("**") ? Integer.MAX_VALUE : Path.of(glob).getNameCount();
    Predicate<Path> matches = matcher();
    try (Stream<Path> all = Files.walk(base, depth, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files =
          all.filter(file -> matches.test(base.relativize(file)) && !Files.isDirectory(file))
              .sorted()
              .map(file -> Map.entry(padNumbers(file), file))
              .sorted(Comparator.comparing(Map.Entry::getKey))
              .map(Map.Entry::getValue)
              .toList();
      if (files.isEmpty()) {
        throw new IOException(glob.equals("**") ? "the folder has no files" : "no file matches");
      }
      return files;
    } catch (UncheckedIOException e) {
      throw new IOException("cannot search " + requireNonNull(e.getCause()).getMessage(), e);
    }
  }

  /** What a listed file is called, wherever the input as a whole is moved. */
  String name(Path file) {
    String name = String.valueOf(isOneFile() ? file.getFileName() : base.relativize(file));
    return name.startsWith(SourceReader.TIME_KEYS) ? "./" + name : name;
  }

  /** Whether the search would find a file at this real path, once it is there. */
  boolean wouldFind(Path file) throws IOException {
    Path folder = base.toRealPath();
    return !isOneFile() && file.startsWith(folder) && matcher().test(folder.relativize(file));
  }

  /** As in a shell, hidden names must be asked for, and {@code **} may stand for no folder. */
  private Predicate<Path> matcher() throws IOException {
    try {
      PathMatcher matcher =
          base.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
      return path -> matcher.matches(path) && (hasHiddenName(glob) || !hasHiddenName(path));
    } catch (PatternSyntaxException e) {
      throw new IOException("no such file, and as a glob: " + e.getDescription(), e);
    }
  }

  private static boolean hasHiddenName(Object path) {
    return ("/" + path).contains("/.");
  }

  private static String padNumbers(Path file) {
    return DIGITS
        .matcher(file.toString())
        .replaceAll(
            digits ->
                "0".repeat(Math.max(0, PADDED_DIGITS - digits.group().length())) + digits.group());
  }
}
