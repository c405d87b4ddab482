package dev.conch.cli.project;

import dev.conch.cli.console.Console;
import dev.conch.deploy.streamparse.StreamparseProject;
import dev.conch.deploy.streamparse.Translation;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.topology.TopologyFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code conch import}. */
@Command(name = "import", description = "Writes the topology file of a streamparse topology.")
public final class ImportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "MODULE", description = "The topology, such as topologies/words.py.")
  private Path module;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The file to write, by default topology.yaml beside config.json.")
  private @Nullable Path output;

  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME",
      description = "The environment of config.json, by default its first.")
  private @Nullable String env;

  @Override
  public Integer call() throws InterruptedException {
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter err = spec.commandLine().getErr();
    try {
      StreamparseProject project = StreamparseProject.around(module);
      Path file = output != null ? output : project.root().resolve("topology.yaml");
      Path folder = file.toAbsolutePath().resolveSibling("");
      if (!Files.isDirectory(folder)) {
        throw new IOException("cannot write " + file + ": its folder does not exist");
      }
      Translation result =
          Translation.of(project, folder, env, line -> Console.print("conch: ", line));
      if (Files.exists(file) && !Files.readString(file).equals(result.text())) {
        throw new IOException(file + " exists already. Delete it, or choose another with -o.");
      }
      Files.writeString(file, result.text());
      out.print(Console.format("", "Wrote " + file + "."));
      result.notes().forEach(note -> out.print(Console.format("- ", note)));
      try {
        TopologyFile.load(file, Map.of());
      } catch (InvalidFileException e) {
        out.print(Console.format("", "It does not run yet:\n" + e.getMessage()));
      }
      return result.isComplete() ? ExitCode.OK : ExitCode.SOFTWARE;
    } catch (IOException e) {
      err.print(Console.format("conch import: ", String.valueOf(e.getMessage())));
      return ExitCode.USAGE;
    } finally {
      out.flush();
      err.flush();
    }
  }
}
