package dev.conch.deploy.pack;

import dev.conch.deploy.DeployException;
import dev.conch.deploy.project.Platform;
import dev.conch.topology.internal.packed.Layout;
import dev.conch.topology.internal.packed.Target;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Notices compiled code, which ties a jar to one kind of machine. */
final class Platforms {
  /** How files start that are ELF, Mach-O, or Mach-O for several processors. */
  private static final Set<String> COMPILED = Set.of("7f454c46", "cffaedfe", "cafebabe");

  private static final int HEADER_BYTES = 20;

  /** Its group is the top folder of a Python package, or the scope or name of one of npm's. */
  private static final Pattern PACKAGE = Pattern.compile("(?s)^(?:[^/]+/){3}([^/]+).*");

  private Platforms() {}

  /** Of the project's own files, whose platform Conch cannot choose. */
  static Optional<String> notice(SortedMap<String, JarItem> resources) throws IOException {
    List<String> compiled = List.copyOf(compiled(resources, Layout.PROJECT).keySet());
    if (compiled.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "compiled code (%s%s) is packed as it is, and must suit the workers"
            .formatted(
                compiled.get(0),
                compiled.size() > 1 ? " and " + (compiled.size() - 1) + " more" : ""));
  }

  /**
   * The platform that the dependencies need, or null if any will do. Refuses a package that an
   * installer has compiled for another than the one {@code asked} for.
   */
  static @Nullable String ofDependencies(
      SortedMap<String, JarItem> resources, @Nullable String asked) throws IOException {
    Map<String, byte[]> compiled = compiled(resources, Layout.LIBRARIES);
    if (asked == null) {
      return compiled.isEmpty() ? null : Target.thisPlatform();
    }
    // A package may bring code for several platforms, and choose when it is loaded.
    Map<String, Boolean> suits = new TreeMap<>();
    compiled.forEach(
        (name, header) ->
            suits.merge(
                PACKAGE.matcher(name).replaceFirst("$1"),
                Platform.named(asked).runs(header),
                Boolean::logicalOr));
    suits.values().removeIf(any -> any);
    if (!suits.isEmpty()) {
      throw DeployException.failed(
          "the compiled code of %s is not for %s; package on such a machine, or in a container"
              .formatted(String.join(", ", suits.keySet()), asked));
    }
    return asked;
  }

  /** The first bytes of each compiled file in a folder of the jar. */
  private static SortedMap<String, byte[]> compiled(
      SortedMap<String, JarItem> resources, String folder) throws IOException {
    SortedMap<String, byte[]> headers = new TreeMap<>();
    for (Map.Entry<String, JarItem> entry : resources.entrySet()) {
      String name = entry.getKey();
      if (name.startsWith(folder + "/")
          && entry.getValue() instanceof JarItem.File file
          && mayBeCompiled(name, file)) {
        try (InputStream in = Files.newInputStream(file.source())) {
          byte[] header = Arrays.copyOf(in.readNBytes(HEADER_BYTES), HEADER_BYTES);
          if (COMPILED.contains(HexFormat.of().formatHex(header, 0, 4))) {
            headers.put(name, header);
          }
        }
      }
    }
    return headers;
  }

  private static boolean mayBeCompiled(String name, JarItem.File file) {
    return name.matches(".*\\.(so(\\.[\\d.]+)?|dylib|node)")
        || (file.executable() && !name.endsWith(".class"));
  }
}
