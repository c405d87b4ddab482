package dev.conch.local.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.conch.connector.Fault;
import dev.conch.files.FileChecks;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.internal.Setting;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.internal.reader.PortableFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks a run's files before it starts, so that no sink writes over one of the project's own. */
final class ProjectFiles {
  /** Which modules a script loads cannot be known, so their names have to tell. */
  private static final Pattern SOURCE =
      Pattern.compile(
          ".*\\.(pyi?|[cm]?[jt]sx?|rb|pl|pm|sh|php|R|java|class|jar|go|rs|so|node|proto|ya?ml|toml"
              + "|lock)|(requirements|constraints).*\\.(txt|in)|Gemfile|pom\\.xml|setup\\.cfg"
              + "|(package|package-lock|npm-shrinkwrap|tsconfig)\\.json|\\.(env|npmrc)");

  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^\\W*(?:-[rc]|--requirement|--constraint)[= \\t]*(\\S+)");

  private ProjectFiles() {}

  /**
   * Checks the sources, tables and sinks of the topology that was loaded from {@code file}.
   *
   * @throws Fault if one of them cannot be used
   */
  static void check(Path file, Map<String, String> vars, TopologySpec spec)
      throws IOException, InvalidFileException {
    List<String> inputs = new ArrayList<>();
    List<String> outputs = new ArrayList<>();
    for (ComponentSpec component : spec.components()) {
      if (component.kind() instanceof Kind.Read read) {
        inputs.add(read.path());
      } else if (component.kind() instanceof Kind.Write write) {
        outputs.add(write.path());
      }
      component.tables().forEach(table -> inputs.add(table.path().toString()));
    }
    FileChecks.check(inputs, outputs);
    for (String output : outputs) {
      if (!output.equals(FileChecks.STANDARD) && Files.isRegularFile(Path.of(output))) {
        FileChecks.checkSpares(output, own(file, vars, spec, Path.of(output)));
      }
    }
  }

  /** The files that the project names, and the output itself if it is source code among them. */
  private static Set<Path> own(Path file, Map<String, String> vars, TopologySpec spec, Path output)
      throws IOException, InvalidFileException {
    Set<Path> own = new HashSet<>(Set.of(file));
    // A topology that came through a pipe cannot be read again.
    if (Files.isRegularFile(file)) {
      own.addAll(PortableFile.namedPaths(file, vars, spec));
    }
    addRequirements(spec.directory().resolve(Setting.REQUIREMENTS.in(spec.config())), own);
    List<Path> folders = new ArrayList<>(List.of(spec.directory().toRealPath()));
    for (Path named : own) {
      if (isSource(named) && Files.isRegularFile(named)) {
        folders.add(named.toRealPath().resolveSibling(""));
      }
    }
    Path linked = output.resolveSibling("").toRealPath().resolve(output.getFileName());
    for (Path name : List.of(linked, output.toRealPath())) {
      if (isSource(name) && folders.stream().anyMatch(name::startsWith)) {
        own.add(name);
      }
    }
    return own;
  }

  private static boolean isSource(Path file) {
    return SOURCE.matcher(String.valueOf(file.getFileName())).matches();
  }

  private static void addRequirements(Path file, Set<Path> own) throws IOException {
    if (Files.isRegularFile(file) && own.add(file.toRealPath())) {
      // Without its NULs, the ASCII of a UTF-16 file reads the same.
      String text = new String(Files.readAllBytes(file), UTF_8).replace("\0", "");
      for (Matcher include = INCLUDE.matcher(text); include.find(); ) {
        addRequirements(file.resolveSibling(include.group(1)), own);
      }
    }
  }
}
