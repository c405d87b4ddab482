package dev.conch.cli.cluster;

import dev.conch.cli.console.Console;
import dev.conch.cli.pack.TargetOptions;
import dev.conch.deploy.DeployException;
import dev.conch.deploy.cluster.RemoteCluster;
import dev.conch.deploy.pack.Packager;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.topology.internal.packed.PackedTopology;
import dev.conch.topology.internal.packed.Target;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code conch submit}: hands a jar to Nimbus, after making it if need be. */
@Command(name = "submit", description = "Starts a topology on a cluster.")
public final class SubmitCommand extends ClusterCommand {
  /** The time that a replaced topology gets at least, however short its message timeout is. */
  private static final int LAST_CHECKPOINT_SECONDS = 15;

  @Parameters(
      paramLabel = "TOPOLOGY",
      description = "A topology file, or the jar that 'conch package' made of one.")
  private Path file;

  @Option(
      names = "--replace",
      description = "Ends a topology of the same name first, if Nimbus would take the new one.")
  private boolean replace;

  @Option(names = "--no-wait", description = "Returns before the tasks have started.")
  private boolean noWait;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for every task to run. Default: 120.")
  private int timeout = 120;

  @Mixin private TargetOptions workers = new TargetOptions();

  @Override
  void execute(PrintWriter out) throws InvalidFileException, IOException, InterruptedException {
    if (timeout <= 0) {
      throw DeployException.badInput("--timeout must be positive; --no-wait skips the wait");
    }
    Target target = workers.target();
    if (isJar(file)) {
      if (!target.equals(Target.ANY)) {
        throw DeployException.badInput(
            "a jar's dependencies are fixed: give --python-version and --platform to 'conch package'");
      }
      PackedTopology packed = openJar(file);
      submit(cluster(), file, packed, out);
      return;
    }
    // Packaging can take minutes, so what would waste them is found out first.
    String name = load(file).name();
    RemoteCluster cluster = cluster();
    if (!replace) {
      cluster.requireFree(name);
    }

    Path folder = Files.createTempDirectory("conch-submit");
    Path jar = folder.resolve("topology.jar");
    folder.toFile().deleteOnExit();
    jar.toFile().deleteOnExit();
    Packager.pack(file, vars(), target, jar, line -> Console.print("conch: ", line))
        .forEach(out::println);
    out.flush();
    submit(cluster, jar, open(jar), out);
  }

  private void submit(RemoteCluster cluster, Path jar, PackedTopology packed, PrintWriter out)
      throws InterruptedException {
    String name = packed.name();
    if (replace && cluster.has(name)) {
      cluster.dryRun(jar, packed);
      int seconds =
          (int) Math.max(LAST_CHECKPOINT_SECONDS, cluster.messageTimeout(name).toSeconds());
      KillCommand.kill(cluster, name, seconds, out);
    }
    cluster.submit(jar, packed);
    out.println(Console.plain("Submitted " + name + " to " + cluster.address() + "."));
    out.println(Console.plain("It gets the " + packed.delivery() + "."));
    out.flush();
    if (!noWait) {
      cluster.awaitRunning(
          name, Duration.ofSeconds(timeout), text -> Console.print("conch: ", text));
      out.println("Every task runs.");
    }
  }
}
