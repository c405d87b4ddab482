package dev.conch.cli.inspect;

import dev.conch.streams.file.InvalidFileException;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that reads schema or topology files and prints an answer, or else their problems. */
public abstract class Query implements Callable<Integer> {
  @Spec private CommandSpec spec;

  /** Prints the answer, and returns the exit status. */
  protected abstract int answer(PrintWriter out) throws InvalidFileException, IOException;

  /** The exit status for a file that has problems. */
  protected int statusOf(InvalidFileException problems) {
    return problems.unreadable() ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  @Override
  public final Integer call() throws IOException {
    // Picocli's own writer flushes at every line.
    PrintWriter out = new PrintWriter(spec.commandLine().getOut(), false);
    try {
      return answer(out);
    } catch (InvalidFileException e) {
      spec.commandLine().getErr().println(e.getMessage());
      return statusOf(e);
    } finally {
      out.flush();
    }
  }

  final void complain(String message) {
    spec.commandLine().getErr().println(spec.qualifiedName() + ": " + message);
  }

  protected final ParameterException wrongUsage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
