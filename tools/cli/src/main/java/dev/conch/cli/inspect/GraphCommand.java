package dev.conch.cli.inspect;

import dev.conch.streams.file.InvalidFileException;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code conch graph}: a topology as the source of a diagram. */
@Command(name = "graph", description = "Draws a topology's components, streams and groupings.")
public final class GraphCommand extends Query {
  @Mixin private TopologyArgument file = new TopologyArgument();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
  private Notation notation = Notation.MERMAID;

  @Override
  protected int answer(PrintWriter out) throws InvalidFileException {
    notation.print(Diagram.of(file.load()), out);
    return ExitCode.OK;
  }
}
