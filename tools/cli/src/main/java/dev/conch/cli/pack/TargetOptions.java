package dev.conch.cli.pack;

import dev.conch.deploy.DeployException;
import dev.conch.deploy.project.Platform;
import dev.conch.topology.internal.packed.Target;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe a cluster's workers to the commands that package. */
public final class TargetOptions {
  @Option(
      names = "--python-version",
      paramLabel = "VERSION",
      description = "The workers' Python, such as 3.10. Default: this machine's.")
  private @Nullable String python;

  @Option(
      names = "--platform",
      paramLabel = "PLATFORM",
      description =
          "The workers' platform: linux-x86_64 or linux-aarch64. Default: this machine's.")
  private @Nullable String platform;

  public Target target() {
    if (python != null && !python.matches("3\\.[1-9]\\d?(\\.\\d{1,2})?")) {
      throw DeployException.badInput(
          "--python-version takes a version such as 3.10 or 3.10.12, and not '" + python + "'");
    }
    if (platform != null) {
      Platform.named(platform);
    }
    return new Target(python, platform);
  }
}
