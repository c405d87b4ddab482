package dev.conch.deploy.project;

import dev.conch.deploy.Installation;
import dev.conch.streams.internal.Setting;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.internal.packed.Target;
import dev.conch.topology.internal.wiring.Libraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The installed packages of a project's requirements.txt and package.json. A folder is null if the
 * project lists nothing for it.
 */
public record Dependencies(@Nullable Path pythonPackages, @Nullable Path nodeModules) {
  /**
   * Installs what is not yet in the cache, for the first Python that a component names. {@code
   * notices} is told before each install, since one can take minutes.
   */
  public static Dependencies install(TopologySpec topology, Consumer<String> notices) {
    return install(topology, Target.ANY, notices);
  }

  /** The same for other machines than this one. */
  public static Dependencies install(
      TopologySpec topology, Target target, Consumer<String> notices) {
    Path requirements = topology.directory().resolve(Setting.REQUIREMENTS.in(topology.config()));
    if (topology.config().containsKey(Setting.REQUIREMENTS.name())
        && !Files.isRegularFile(requirements)) {
      throw new InstallException(
          Setting.REQUIREMENTS.name() + " names " + requirements + ", which is not a file");
    }
    return install(
        topology.directory(),
        requirements,
        Target.interpreter(topology),
        target,
        Cache.ofUser(),
        notices);
  }

  /** The same for a project that has no topology file yet. */
  public static Dependencies install(Path project, Path requirements, Consumer<String> notices) {
    return install(project, requirements, "python3", Target.ANY, Cache.ofUser(), notices);
  }

  /** The same for one command that runs in the project's folder. */
  public static Dependencies install(Path project, List<String> command, Consumer<String> notices) {
    return install(
        project,
        Target.interpreter(project, command.subList(0, 1)),
        Target.ANY,
        Cache.ofUser(),
        notices);
  }

  static Dependencies install(
      Path project, String python, Target target, Cache cache, Consumer<String> notices) {
    return install(project, project.resolve("requirements.txt"), python, target, cache, notices);
  }

  private static Dependencies install(
      Path project,
      Path requirements,
      String python,
      Target target,
      Cache cache,
      Consumer<String> notices) {
    Path folder = project.toAbsolutePath();
    try {
      return new Dependencies(
          PythonPackages.install(requirements.toAbsolutePath(), python, target, cache, notices),
          NodePackages.install(folder, target, cache, notices));
    } catch (IOException e) {
      throw new InstallException("cannot install the dependencies of " + folder + ": " + e, e);
    }
  }

  /** The variables with which a child finds Conch's libraries and these packages. */
  public Map<String, String> environment() {
    return Libraries.withDependencies(
        Libraries.environment(Installation.root()), pythonPackages, nodeModules);
  }

  /**
   * The files and links of Conch's libraries and of these packages, by their relative names in a
   * folder that suits {@link Libraries#packedEnvironment}.
   */
  public SortedMap<String, Path> files() throws IOException {
    SortedMap<String, Path> files = new TreeMap<>(Libraries.files(Installation.root()));
    if (pythonPackages != null) {
      files.putAll(Libraries.filesOf(pythonPackages, Libraries.PYTHON_PACKAGES));
    }
    if (nodeModules != null) {
      files.putAll(Libraries.filesOf(nodeModules, Libraries.NODE_MODULES));
    }
    return files;
  }
}
