package dev.conch.cli.inspect;

import dev.conch.streams.file.InvalidFileException;
import dev.conch.topology.TopologyFile;
import dev.conch.topology.TopologySpec;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A topology file as a command's first argument, with its variables. */
final class TopologyArgument {
  @Parameters(index = "0", paramLabel = "TOPOLOGY", description = "The topology file.")
  private Path file;

  @Option(
      names = "--var",
      paramLabel = "name=value",
      description = "Sets one of the file's vars. May be repeated.")
  private Map<String, String> vars = new LinkedHashMap<>();

  TopologySpec load() throws InvalidFileException {
    return TopologyFile.load(file, vars);
  }
}
