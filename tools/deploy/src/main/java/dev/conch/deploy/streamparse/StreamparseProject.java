package dev.conch.deploy.streamparse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.conch.deploy.project.Dependencies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * One topology of a streamparse project.
 *
 * @param root the folder of config.json, absolute
 * @param config what config.json holds
 */
public record StreamparseProject(Path root, Path topology, JsonNode config) {
  static final ObjectMapper JSON = new ObjectMapper();

  /** Finds the project around a topology's module. An exception's message is for the user. */
  public static StreamparseProject around(Path module) throws IOException {
    Path topology = module.toAbsolutePath().normalize();
    if (!Files.isRegularFile(topology)) {
      throw new IOException(module + " is not a file");
    } else if (!topology.toString().endsWith(".py")) {
      throw new IOException(
          module + " is not a Python module; only the topologies of streamparse 3 and later are");
    }
    for (Path root = topology.getParent(); root != null; root = root.getParent()) {
      Path config = root.resolve("config.json");
      if (Files.isRegularFile(config)) {
        try {
          return new StreamparseProject(root, topology, JSON.readTree(config.toFile()));
        } catch (JsonProcessingException e) {
          throw new IOException(
              "%s:%d: %s".formatted(config, e.getLocation().getLineNr(), e.getOriginalMessage()),
              e);
        }
      }
    }
    throw new IOException(module + " is not in a streamparse project: no config.json is above it");
  }

  String name() {
    return FilenameUtils.getBaseName(topology.toString());
  }

  /** Where streamparse finds the components, and runs them. */
  Path sources() {
    return root.resolve("src");
  }

  /** The list of the topology's packages or, if it has none of its own, the project's only one. */
  Optional<Path> requirements() throws IOException {
    Path folder = root.resolve(config.path("virtualenv_specs").asText("virtualenvs")).normalize();
    Path own = folder.resolve(name() + ".txt");
    if (Files.isRegularFile(own)) {
      return Optional.of(own);
    } else if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        List<Path> lists = files.filter(file -> file.toString().endsWith(".txt")).toList();
        if (lists.size() == 1) {
          return Optional.of(lists.get(0));
        }
      }
    }
    return Optional.of(root.resolve("requirements.txt")).filter(Files::isRegularFile);
  }

  /** Whether it has hooks, which streamparse calls around a submit. */
  boolean hasHooks() throws IOException {
    for (Path file : List.of(root.resolve("fabfile.py"), root.resolve("tasks.py"))) {
      if (Files.isRegularFile(file)
          && new String(Files.readAllBytes(file), UTF_8).matches("(?s).*def (pre|post)_submit.*")) {
        return true;
      }
    }
    return false;
  }

  /** Runs the module with the project's packages, and returns what its class declares. */
  JsonNode load(Consumer<String> notices) throws IOException, InterruptedException {
    Path requirements = requirements().orElse(root.resolve("requirements.txt"));
    Path result = Files.createTempFile("conch-import", ".json");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(
              "python3",
              "-B",
              "-m",
              "conch.dsl.describe",
              root.relativize(topology).toString(),
              sources().toString(),
              result.toString());
      builder.environment().putAll(Dependencies.install(root, requirements, notices).environment());
      Process python = builder.directory(root.toFile()).redirectErrorStream(true).start();
      python.getOutputStream().close();
      String output = new String(python.getInputStream().readAllBytes(), UTF_8);
      if (python.waitFor() != 0 || Files.size(result) == 0) {
        throw new IOException("cannot load " + root.relativize(topology) + ":\n" + output.strip());
      }
      return requireNonNull(JSON.readTree(result.toFile()));
    } finally {
      Files.delete(result);
    }
  }
}
