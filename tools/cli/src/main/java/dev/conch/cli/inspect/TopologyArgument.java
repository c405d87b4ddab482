package dev.conch.cli.inspect;

import dev.conch.cli.VarOption;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.topology.TopologyFile;
import dev.conch.topology.TopologySpec;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A topology file as a command's first argument, with its variables. */
final class TopologyArgument {
  @Parameters(index = "0", paramLabel = "TOPOLOGY", description = "The topology file.")
  private Path file;

  @Mixin private VarOption vars = new VarOption();

  TopologySpec load() throws InvalidFileException {
    return TopologyFile.load(file, vars.values());
  }
}
