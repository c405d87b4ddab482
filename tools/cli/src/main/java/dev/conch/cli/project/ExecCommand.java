package dev.conch.cli.project;

import dev.conch.cli.console.Console;
import dev.conch.deploy.Installation;
import dev.conch.deploy.project.Dependencies;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code conch exec}. */
@Command(
    name = "exec",
    description =
        "Runs a command, such as your tests, with Conch's libraries and the dependencies of the"
            + " current folder.")
public final class ExecCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "The command, after --.")
  private List<String> command;

  @Override
  public Integer call() throws InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    Dependencies installed =
        Dependencies.install(Path.of(""), command, line -> Console.print("conch: ", line));
    builder.environment().putAll(installed.environment());
    // A test of a whole topology starts conch.
    builder
        .environment()
        .merge(
            "PATH",
            Installation.root().resolve("bin").toString(),
            (own, bin) -> own + File.pathSeparator + bin);
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    return process.waitFor() == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
