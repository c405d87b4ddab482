package dev.conch.deploy.pack;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.conch.topology.internal.packed.PackedTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** Says why a file or folder does not belong in a jar, if it does not. */
@FunctionalInterface
interface Exclusions {
  String OUTPUT = "output";

  Optional<String> why(Path path);

  /** The rule for installed libraries, which need all their files. */
  static Optional<String> ofLibrary(Path path) {
    return Optional.of("cache").filter(why -> path.endsWith("__pycache__"));
  }

  /** The rule for a user's folder. {@code outputs} are the jar and the files of sinks. */
  static Exclusions ofProject(Set<Path> outputs) {
    return path ->
        outputs.contains(path) ? Optional.of(OUTPUT) : byName(path).or(() -> byContent(path));
  }

  private static Optional<String> byName(Path path) {
    String name = String.valueOf(path.getFileName());
    return Optional.ofNullable(
        switch (name.startsWith(".env.") ? ".env" : name) {
          case ".git", ".hg", ".svn" -> "version control";
          case ".env", ".envrc", ".netrc", ".npmrc", ".pypirc" -> "may hold secrets";
          case "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".DS_Store" -> "cache";
          case "node_modules" -> "package.json says what to install";
          default -> name.endsWith(Packager.PARTIAL) ? OUTPUT : null;
        });
  }

  private static Optional<String> byContent(Path path) {
    if (Files.isDirectory(path)) {
      boolean environment =
          Files.exists(path.resolve("pyvenv.cfg"))
              || Files.exists(path.resolve("conda-meta"))
              || Files.exists(path.resolve("bin/activate_this.py"));
      return Optional.of("virtual environment").filter(why -> environment);
    }
    if (path.endsWith("config.json") && hasSshPassword(path)) {
      return Optional.of("holds streamparse's ssh_password");
    }
    return Optional.of(OUTPUT)
        .filter(why -> path.toString().endsWith(".jar") && PackedTopology.isPacked(path));
  }

  private static boolean hasSshPassword(Path config) {
    try {
      return new ObjectMapper()
          .readTree(config.toFile()).path("envs").findValuesAsText("ssh_password").stream()
              .anyMatch(password -> !password.isEmpty());
    } catch (IOException notStreamparses) {
      return false;
    }
  }
}
