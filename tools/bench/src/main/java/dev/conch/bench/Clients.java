package dev.conch.bench;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Says how to start each client, and fetches those that are not Conch's own.
 *
 * @param scripts the folder of each {@link Client}'s script
 * @param cache where fetched clients are kept
 * @param conchLibraries the environment in which a script finds Conch's libraries
 */
public record Clients(Path scripts, Path cache, Map<String, String> conchLibraries) {
  private static final String PYSTORM_VERSION = "3.1.4";

  record Child(List<String> command, Map<String, String> env) {}

  Child child(Client client, Workload workload) throws IOException, InterruptedException {
    String script = scripts.resolve(client.script).toString();
    return new Child(List.of(client.interpreter, script, workload.toString()), environment(client));
  }

  private Map<String, String> environment(Client client) throws IOException, InterruptedException {
    return switch (client) {
      case PYSTORM -> Map.of("PYTHONPATH", pystorm().toString(), "BENCH_LIBRARY", "pystorm");
      case STORM_PY -> Map.of("PYTHONPATH", unpack("storm.py").toString());
      case STORM_JS -> Map.of("NODE_PATH", unpack("storm.js").toString());
      case CONCH_PYTHON, CONCH_NODE -> conchLibraries;
    };
  }

  /** The build puts Storm's clients, from their Maven jars, beside this class. */
  private Path unpack(String name) throws IOException {
    Path folder = Files.createDirectories(cache.resolve("multilang"));
    try (InputStream in = Clients.class.getResourceAsStream("resources/" + name)) {
      Files.copy(
          Objects.requireNonNull(in, name),
          folder.resolve(name),
          StandardCopyOption.REPLACE_EXISTING);
    }
    return folder;
  }

  private Path pystorm() throws IOException, InterruptedException {
    Path folder = cache.resolve("pystorm-" + PYSTORM_VERSION);
    if (Files.isDirectory(folder)) {
      return folder;
    }
    Path partial = Files.createTempDirectory(Files.createDirectories(cache), "partial-");
    String requirement = "pystorm==" + PYSTORM_VERSION;
    Process pip =
        new ProcessBuilder(
                "python3", "-m", "pip", "install", "-q", "--target=" + partial, requirement)
            .redirectErrorStream(true)
            .start();
    String output = new String(pip.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (pip.waitFor() != 0) {
      throw new IOException("pip could not install " + requirement + ":\n" + output.strip());
    }
    return Files.move(partial, folder);
  }
}
