package dev.conch.cli.cluster;

import picocli.CommandLine.ExitCode;

/** Why a command could not be carried out, in words for the user. */
final class ClusterFault extends Exception {
  private static final long serialVersionUID = 1;

  private final int status;

  private ClusterFault(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  static ClusterFault failed(String message) {
    return new ClusterFault(ExitCode.SOFTWARE, message);
  }

  static ClusterFault badInput(String message) {
    return new ClusterFault(ExitCode.USAGE, message);
  }

  int status() {
    return status;
  }
}
