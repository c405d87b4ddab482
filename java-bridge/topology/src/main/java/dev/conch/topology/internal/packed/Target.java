package dev.conch.topology.internal.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The workers that a jar's dependencies are for. A null part is left open.
 *
 * @param python a version, such as {@code 3.10} or {@code 3.10.12}
 * @param platform a system and a processor, such as {@code linux-x86_64}
 */
public record Target(@Nullable String python, @Nullable String platform) {
  public static final Target ANY = new Target(null, null);

  private static final Pattern VERSION = Pattern.compile("(?m)^Python (\\d+\\.\\d+)");

  public static String thisPlatform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch");
    return (system.startsWith("mac") ? "macos" : system)
        + "-"
        + (processor.equals("amd64") ? "x86_64" : processor);
  }

  /** The Python that gets a topology's dependencies: the first that a component names. */
  public static String interpreter(TopologySpec spec) {
    return interpreter(
        spec.directory(),
        spec.components().stream()
            .flatMap(
                component ->
                    component.kind() instanceof Kind.Command child
                        ? child.command().stream().limit(1)
                        : Stream.empty())
            .toList());
  }

  public static String interpreter(Path project, List<String> programs) {
    return programs.stream()
        .filter(program -> program.matches("(.*/)?(python|pypy)[0-9.]*"))
        .map(name -> name.contains("/") ? project.toAbsolutePath().resolve(name).toString() : name)
        .findFirst()
        .orElse("python3");
  }

  /** Such as {@code 3.10}. Null if this machine cannot run the topology's Python. */
  public static @Nullable String thisPython(TopologySpec spec) throws IOException {
    Process process;
    try {
      process =
          new ProcessBuilder(interpreter(spec), "--version")
              .directory(spec.directory().toFile())
              .redirectErrorStream(true)
              .start();
    } catch (IOException absent) {
      return null;
    }
    process.getOutputStream().close();
    Matcher version = VERSION.matcher(new String(process.getInputStream().readAllBytes(), UTF_8));
    return version.find() ? version.group(1) : null;
  }

  /** How this machine differs, if it does. A Python that it lacks is for the child to report. */
  public Optional<String> mismatch(TopologySpec spec) throws IOException {
    if (platform != null && !platform.equals(thisPlatform())) {
      return Optional.of(differs("--platform", platform, thisPlatform()));
    }
    String here = python == null ? null : thisPython(spec);
    return python == null || here == null || (python + ".").startsWith(here + ".")
        ? Optional.empty()
        : Optional.of(differs("--python-version", python, here));
  }

  private static String differs(String option, String wanted, String here) {
    return "the jar is for %s %s, and this machine has %s".formatted(option, wanted, here);
  }

  /** The content of {@link Layout#TARGET}. */
  public String toText() {
    return (python == null ? "" : "python=" + python + "\n")
        + (platform == null ? "" : "platform=" + platform + "\n");
  }

  static Target read(Path resources) throws IOException {
    Path file = resources.resolve(Layout.TARGET);
    Properties parts = new Properties();
    parts.load(new StringReader(Files.exists(file) ? Files.readString(file) : ""));
    return new Target(parts.getProperty("python"), parts.getProperty("platform"));
  }
}
