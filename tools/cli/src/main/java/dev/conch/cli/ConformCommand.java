package dev.conch.cli;

import dev.conch.cli.console.Logging;
import dev.conch.conformance.Conformance;
import dev.conch.conformance.host.HostConformance;
import dev.conch.conformance.host.HostUnderTest;
import dev.conch.conformance.play.Trial;
import dev.conch.conformance.report.KnownFailures;
import dev.conch.conformance.report.Report;
import dev.conch.conformance.suite.Case;
import dev.conch.conformance.suite.CaseFiles;
import dev.conch.conformance.suite.HostCase;
import dev.conch.conformance.suite.Mode;
import dev.conch.deploy.Installation;
import dev.conch.process.Launch;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.internal.yaml.Suggestions;
import dev.conch.topology.internal.wiring.Libraries;
import dev.conch.wire.Framing;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "conform",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Tests a client library against the wire protocol, with no Storm.")
final class ConformCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "COMMAND",
      description = "Starts the library's fixture: see docs/reference/conformance.md.")
  private List<String> command = new ArrayList<>();

  @Option(names = "--list", description = "Prints a case a line, and runs nothing.")
  private boolean list;

  @Option(
      names = "--only",
      paramLabel = "ID",
      split = ",",
      description = "Runs these cases; * and ? are wildcards.")
  private List<String> only = new ArrayList<>();

  @Option(
      names = "--level",
      paramLabel = "LEVEL",
      description = "must, or should for all cases (default).")
  private String level = "should";

  @Option(
      names = "--framing",
      paramLabel = "FRAMING",
      split = ",",
      description = "What the client claims, of json and protobuf. Default: try both.")
  private List<Framing> framings = new ArrayList<>();

  @Option(
      names = "--form",
      paramLabel = "FORM",
      split = ",",
      description = "What the client claims, of classic and batched. Default: try both.")
  private List<String> forms = new ArrayList<>();

  @Option(
      names = "--without",
      paramLabel = "FEATURE",
      split = ",",
      description = "Skips the cases that need these features.")
  private List<String> without = new ArrayList<>();

  @Option(
      names = "--known-failures",
      paramLabel = "FILE",
      description = "The cases that are expected to fail, one a line.")
  private @Nullable Path knownFailures;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), json or junit.")
  private Report.Format format = Report.Format.TEXT;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long an answer may take. Default: 10.")
  private int timeout = 10;

  @Option(
      names = "--cases",
      paramLabel = "DIR",
      description = "Runs the case files in this folder instead.")
  private @Nullable Path folder;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "Tests a host instead, conch or stock: see docs/reference/conformance.md.")
  private @Nullable HostUnderTest host;

  @Override
  public Integer call() throws InterruptedException, Conformance.StartException {
    checkOptions();
    List<Case> all;
    List<HostCase> hostCases = List.of();
    try {
      if (host != null) {
        hostCases = HostCase.builtIn();
        all = hostCases.stream().map(HostCase::heading).toList();
      } else {
        all = folder == null ? CaseFiles.builtIn() : CaseFiles.load(folder);
      }
    } catch (InvalidFileException e) {
      spec.commandLine().getErr().println(e.getMessage());
      return ExitCode.USAGE;
    }
    List<Case> cases = select(all);
    PrintWriter out = spec.commandLine().getOut();
    if (list) {
      cases.forEach(
          each ->
              out.println(String.join("\t", each.id(), each.level(), each.rule(), each.title())));
      return ExitCode.OK;
    }
    if (host != null) {
      Logging.install(false);
      List<HostCase> chosen =
          hostCases.stream().filter(each -> cases.contains(each.heading())).toList();
      return print(HostConformance.run(host, chosen, known(all), Duration.ofSeconds(timeout)));
    }
    Launch launch = new Launch(command, null, Libraries.environment(Installation.root()));
    return print(
        Conformance.run(
            new Trial(
                launch,
                Set.copyOf(framings),
                Set.copyOf(forms),
                Set.copyOf(without),
                known(all),
                Duration.ofSeconds(timeout)),
            cases));
  }

  private int print(Report report) {
    PrintWriter out = spec.commandLine().getOut();
    out.print(report.render(format));
    out.flush();
    return report.passed() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void checkOptions() {
    checkWords("level", List.of(level), Case.LEVELS);
    checkWords("form", forms, Mode.FORMS);
    checkWords("feature", without, Case.FEATURES);
    if (timeout < 1) {
      throw mistake("--timeout must be at least 1");
    } else if (host != null) {
      if (folder != null || !Stream.of(command, framings, forms, without).allMatch(List::isEmpty)) {
        throw mistake("--host takes no command, --framing, --form, --without or --cases");
      }
    } else if (command.isEmpty() && !list) {
      throw mistake("give the command that starts the fixture, after --");
    }
  }

  private void checkWords(String kind, List<String> words, List<String> known) {
    for (String word : words) {
      if (!known.contains(word)) {
        throw mistake("unknown " + kind + " '" + word + "': " + Suggestions.fix(word, known));
      }
    }
  }

  private List<Case> select(List<Case> all) {
    List<Case> named;
    try {
      named = only.isEmpty() ? all : Conformance.select(all, only);
    } catch (IllegalArgumentException e) {
      throw mistake(String.valueOf(e.getMessage()));
    }
    return named.stream()
        .filter(each -> level.equals("should") || each.level().equals(level))
        .toList();
  }

  private KnownFailures known(List<Case> all) {
    if (knownFailures == null) {
      return KnownFailures.NONE;
    }
    try {
      return KnownFailures.read(knownFailures, all);
    } catch (IOException e) {
      throw mistake(
          "cannot read "
              + knownFailures
              + (Files.exists(knownFailures) ? " as UTF-8 text" : ": no such file"));
    }
  }

  private ParameterException mistake(String why) {
    return new ParameterException(spec.commandLine(), why);
  }
}
