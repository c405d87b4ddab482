package dev.conch.cli.cluster;

import dev.conch.cli.console.Console;
import dev.conch.deploy.DeployException;
import dev.conch.deploy.cluster.RemoteCluster;
import dev.conch.streams.file.InvalidFileException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code conch kill}: ends a topology, and returns when its name is free again. */
@Command(name = "kill", description = "Ends a topology on a cluster, and waits until it is gone.")
public final class KillCommand extends ClusterCommand {
  @Parameters(paramLabel = "TOPOLOGY", description = NAME_OR_FILE)
  private String topology;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "The most time for the tuples in flight. Default: the topology's message timeout.")
  private @Nullable Integer wait;

  @Override
  void execute(PrintWriter out) throws InvalidFileException, InterruptedException {
    if (wait != null && wait < 0) {
      throw DeployException.badInput("--wait cannot be negative");
    }
    String name = named(topology).name();
    RemoteCluster cluster = cluster();
    int seconds = wait != null ? wait : (int) cluster.messageTimeout(name).toSeconds();
    kill(cluster, name, seconds, out);
  }

  static void kill(RemoteCluster cluster, String name, int seconds, PrintWriter out)
      throws InterruptedException {
    cluster.kill(name, seconds);
    out.println("Stopped the sources. Tuples in flight have up to " + seconds + " s to finish.");
    out.flush();
    cluster.awaitRemoval(name, seconds);
    out.println(Console.plain("Killed " + name + "."));
  }
}
