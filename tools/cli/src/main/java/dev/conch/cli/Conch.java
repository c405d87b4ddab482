package dev.conch.cli;

import dev.conch.cli.cluster.KillCommand;
import dev.conch.cli.cluster.StatusCommand;
import dev.conch.cli.cluster.SubmitCommand;
import dev.conch.cli.console.Fatal;
import dev.conch.cli.decode.DecodeCommand;
import dev.conch.cli.inspect.GraphCommand;
import dev.conch.cli.inspect.RouteCommand;
import dev.conch.cli.letters.DeadLettersCommand;
import dev.conch.cli.pack.PackageCommand;
import dev.conch.cli.project.ExecCommand;
import dev.conch.cli.project.ImportCommand;
import dev.conch.cli.project.NewCommand;
import dev.conch.cli.run.RunCommand;
import dev.conch.cli.schema.SchemaCommand;
import dev.conch.cli.state.StateCommand;
import dev.conch.cli.validate.ValidateCommand;
import dev.conch.cli.workbench.TryCommand;
import dev.conch.deploy.Installation;
import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point. Every subcommand is created at each start, so none may load Storm or anything
 * else that is slow before it is called.
 */
@Command(
    name = "conch",
    description = "Runs Apache Storm components written in any language.",
    mixinStandardHelpOptions = true,
    versionProvider = Conch.Version.class,
    scope = ScopeType.INHERIT,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {"0:done", "1:the check or the run failed", "2:wrong usage or unreadable input"},
    subcommands = {
      BenchCommand.class,
      ClasspathCommand.class,
      ConformCommand.class,
      DeadLettersCommand.class,
      DecodeCommand.class,
      ExecCommand.class,
      GraphCommand.class,
      ImportCommand.class,
      KillCommand.class,
      PackageCommand.class,
      NewCommand.class,
      RouteCommand.class,
      RunCommand.class,
      SchemaCommand.class,
      StateCommand.class,
      StatusCommand.class,
      SubmitCommand.class,
      TryCommand.class,
      ValidateCommand.class,
    })
public final class Conch {
  private Conch() {}

  public static void main(String[] args) {
    Fatal.install();
    Thread.currentThread().setContextClassLoader(new OneStormLoader());
    System.exit(commandLine().execute(args));
  }

  /** The command with all its subcommands, ready to execute. */
  public static CommandLine commandLine() {
    return new CommandLine(new Conch())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((mistake, args) -> explainUsage(mistake))
        .setExecutionExceptionHandler(Conch::explainFailure);
  }

  private static int explainUsage(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    PrintWriter err = command.getErr();
    err.println(name + ": " + mistake.getMessage());
    UnmatchedArgumentException.printSuggestions(mistake, err);
    err.println("Try '" + name + " --help'.");
    return ExitCode.USAGE;
  }

  private static int explainFailure(Exception failure, CommandLine command, ParseResult parsed) {
    String cause = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    command.getErr().println(command.getCommandSpec().qualifiedName() + ": " + cause);
    return ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"conch " + Installation.version()};
    }
  }
}
