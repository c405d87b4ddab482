package dev.conch.cli;

import dev.conch.bench.Bench;
import dev.conch.bench.Clients;
import dev.conch.bench.Contender;
import dev.conch.bench.Results;
import dev.conch.bench.Workload;
import dev.conch.cli.console.Logging;
import dev.conch.cli.engine.Engine;
import dev.conch.topology.Libraries;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "bench",
    description = "Times the same work in Java, on Storm's stock host and on Conch.",
    sortOptions = false)
final class BenchCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private Set<Workload> workloads = EnumSet.allOf(Workload.class);

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private Set<Contender> contenders = EnumSet.allOf(Contender.class);

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Trials of each, whose median counts. Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Option(
      names = "--warmup",
      paramLabel = "SECONDS",
      description = "Time that is not counted, from the start of a trial's work. Default: 2.")
  private double warmup = 2;

  @Option(names = "--measure", paramLabel = "SECONDS", description = "Time counted. Default: 2.")
  private double measure = 2;

  @Override
  public Integer call() throws Exception {
    CommandLine command = spec.commandLine();
    if (!(rounds > 0 && measure > 0 && warmup >= 0)) {
      throw new ParameterException(
          command, "--rounds and --measure must be above 0, and --warmup at least 0");
    }
    if (workloads.stream()
        .noneMatch(
            workload ->
                contenders.stream().anyMatch(contender -> contender.takesPartIn(workload)))) {
      throw new ParameterException(
          command, "none of these contenders takes part in the workloads " + workloads);
    }
    Logging.install(false);
    Path root = Installation.root();
    Clients clients =
        new Clients(
            root.resolve("tools/bench/components"),
            root.resolve("target/bench"),
            Libraries.environment(root));
    Results results =
        new Bench(Embedded.STORM, clients, seconds(warmup), seconds(measure))
            .run(workloads, contenders, rounds, command.getErr()::println);
    command.getOut().print(results.table());
    command.getOut().flush();
    return results.allPassed() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static Duration seconds(double seconds) {
    return Duration.ofNanos((long) (seconds * 1e9));
  }

  /** A class of its own, because Storm's types are loaded with any class that names them. */
  private static final class Embedded {
    static final Bench.Storm STORM = Engine::start;
  }
}
