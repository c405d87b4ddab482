package dev.conch.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.conch.cli.VarOption;
import dev.conch.cli.console.Console;
import dev.conch.cli.console.Fatal;
import dev.conch.cli.console.Logging;
import dev.conch.cli.run.rows.GivenRows;
import dev.conch.cli.run.rows.Taps;
import dev.conch.connector.Fault;
import dev.conch.deploy.project.Dependencies;
import dev.conch.files.FileChecks;
import dev.conch.local.LocalRun;
import dev.conch.local.RunResult;
import dev.conch.local.internal.engine.Engine;
import dev.conch.storm.internal.recording.Recorder;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.internal.Setting;
import dev.conch.wire.Framing;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code conch run}: makes a {@link LocalRun} of its options, and passes signals on to it. */
@Command(name = "run", description = "Runs a topology file on an embedded Storm.")
public final class RunCommand implements Callable<Integer> {
  private static final long LAST_RESORT_SECS = 3;

  @Parameters(paramLabel = "TOPOLOGY", description = "The topology file.")
  private Path file;

  @Mixin private VarOption vars = new VarOption();

  @Option(
      names = "--for",
      paramLabel = "TIME",
      converter = DurationOption.class,
      description = "Stops the sources after this time, such as 500ms, 30s or 5m.")
  private @Nullable Duration limit;

  @Option(
      names = "--framing",
      paramLabel = "NAME",
      description = "One of ${COMPLETION-CANDIDATES}, for each child with no framing of its own.")
  private @Nullable Framing framing;

  @Option(
      names = "--record",
      paramLabel = "DIR",
      description = "Keeps each child's exchange in this folder, for 'conch decode'.")
  private @Nullable Path recordings;

  @Option(
      names = "--join-group",
      description =
          "Reads Kafka as a deployment does: in the consumer group, with commits and dead letters.")
  private boolean joinGroup;

  @Option(
      names = "--store",
      description =
          "Loads and saves state in the file's store, in place of any deployment's tasks.")
  private boolean useStore;

  @Option(
      names = "--rows",
      paramLabel = "FILE",
      description =
          "For tests: takes the sources' rows from this JSON file, or - for standard input, and"
              + " prints what every component emitted. No sink writes.")
  private @Nullable Path rows;

  @Option(
      names = "--metrics",
      paramLabel = "[HOST:]PORT",
      description = "Serves metrics for Prometheus, on loopback unless a host is given.")
  private @Nullable String metrics;

  @Option(
      names = "--verbose",
      description = "Shows Storm's own log, children's debug lines, and values in errors.")
  private boolean verbose;

  @Override
  public Integer call() throws InterruptedException, IOException {
    Logging.install(verbose);
    // Standard output is for results, and sinks write to it directly.
    System.setOut(System.err);
    Thread warmUp = new Thread(() -> Engine.warmUp(), "conch-warm-up");
    warmUp.setDaemon(true);
    warmUp.start();

    try (RunPrinter printer = new RunPrinter(verbose)) {
      LocalRun run = builder().listener(printer).build();
      new Signals()
          .listen(
              () -> {
                Console.print("", "stopping; a second Ctrl-C stops at once");
                run.stop();
              },
              () -> abandon(run, printer),
              printer::resize);
      printer.resize();
      RunResult result = run.start().await();
      printer.summarize(result);
      if (rows != null) {
        new FileOutputStream(FileDescriptor.out).write(Taps.json());
        if (result.status() == RunResult.Status.STOPPED) {
          Console.print("conch run: ", "the run was stopped before its sources had ended");
          return ExitCode.SOFTWARE;
        }
      }
      return switch (result.status()) {
        case DONE, STOPPED, OUTPUT_CLOSED -> ExitCode.OK;
        case FAILED -> ExitCode.SOFTWARE;
        case FILE_ERROR -> ExitCode.USAGE;
      };
    } catch (InvalidFileException e) {
      Console.print("", String.valueOf(e.getMessage()));
      return e.unreadable() ? ExitCode.USAGE : ExitCode.SOFTWARE;
    } catch (Fault e) {
      Console.print("conch run: ", String.valueOf(e.getMessage()));
      return ExitCode.USAGE;
    }
  }

  private LocalRun.FileBuilder builder() throws IOException {
    LocalRun.FileBuilder builder =
        LocalRun.of(file)
            .vars(vars.values())
            .joinGroup(joinGroup)
            .useStore(useStore)
            .installer(
                spec -> {
                  makeRecordingFolder();
                  return Dependencies.install(spec, line -> Console.print("conch: ", line))
                      .environment();
                });
    if (rows != null) {
      if (joinGroup || useStore) {
        throw new Fault(
            Fault.Kind.MISCONFIGURED, "--rows goes with neither --join-group nor --store");
      }
      String json = readRows(rows);
      builder.change(spec -> Taps.in(GivenRows.in(spec, json)));
    }
    if (limit != null) {
      builder.stopAfter(limit);
    }
    if (metrics != null) {
      try {
        builder.metrics(metrics);
      } catch (IllegalArgumentException e) {
        throw new Fault(Fault.Kind.UNAVAILABLE, "--metrics " + e.getMessage());
      }
    }
    if (verbose || rows != null) {
      builder.config(Map.of(Setting.SHOW_VALUES.name(), "true"));
    }
    if (framing != null) {
      builder.config(Map.of(Setting.FRAMING.name(), framing.toString()));
    }
    if (recordings != null) {
      builder.config(Map.of(Setting.RECORD_DIR.name(), recordings.toAbsolutePath().toString()));
    }
    return builder;
  }

  private static String readRows(Path file) throws IOException {
    if (file.toString().equals(FileChecks.STANDARD)) {
      return new String(System.in.readAllBytes(), UTF_8);
    }
    FileChecks.check(List.of(file.toString()), List.of());
    return Files.readString(file).replaceFirst("^\uFEFF", "");
  }

  private void makeRecordingFolder() {
    if (recordings == null) {
      return;
    }
    try {
      Recorder.makeFolder(recordings);
    } catch (IOException e) {
      throw new Fault(
          Fault.Kind.UNREADABLE, "cannot record in " + recordings + ": " + Recorder.explain(e));
    }
  }

  /** The second Ctrl-C. */
  private static void abandon(LocalRun run, RunPrinter printer) {
    run.abort();
    ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
    // Storm waits for ever for a Java component that ignores its interrupt.
    CompletableFuture.delayedExecutor(LAST_RESORT_SECS, TimeUnit.SECONDS)
        .execute(
            () -> {
              printer.close();
              Fatal.halt();
            });
  }
}
