package dev.conch.cli.pack;

import dev.conch.cli.VarOption;
import dev.conch.cli.console.Console;
import dev.conch.cli.console.Logging;
import dev.conch.deploy.DeployException;
import dev.conch.deploy.pack.Packager;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.topology.packed.Submit;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code conch package}: hands a topology file to the {@link Packager}, and prints its account. */
@Command(name = "package", description = "Makes one jar that runs a topology file on a cluster.")
public final class PackageCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "TOPOLOGY", description = "The topology file.")
  private Path file;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "JAR",
      required = true,
      description = "The jar to write.")
  private Path jar;

  @Mixin private VarOption vars;

  @Mixin private TargetOptions workers;

  @Override
  public Integer call() throws InterruptedException {
    Logging.install(false);
    PrintWriter err = spec.commandLine().getErr();
    try {
      PrintWriter out = spec.commandLine().getOut();
      Packager.pack(
              file, vars.values(), workers.target(), jar, line -> Console.print("conch: ", line))
          .forEach(out::println);
      out.println("wrote %s (%d MB)".formatted(jar, Math.round(jar.toFile().length() / 1e6)));
      out.println(
          "run it with 'conch submit', or: storm jar " + jar + " " + Submit.class.getName());
      return ExitCode.OK;
    } catch (InvalidFileException e) {
      err.println(e.getMessage());
      return e.unreadable() ? ExitCode.USAGE : ExitCode.SOFTWARE;
    } catch (DeployException e) {
      err.println("conch package: " + e.getMessage());
      return e.isBadInput() ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }
  }
}
