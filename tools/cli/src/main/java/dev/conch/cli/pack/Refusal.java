package dev.conch.cli.pack;

import picocli.CommandLine.ExitCode;

/** Why no jar was made. Its message says it all, so it has no stack trace. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  private Refusal(String message, int status) {
    super(message, null, false, false);
    this.status = status;
  }

  /** The topology would not work on a cluster. */
  static Refusal unfit(String message) {
    return new Refusal(message, ExitCode.SOFTWARE);
  }

  /** A file cannot be read or written. */
  static Refusal unusable(String message) {
    return new Refusal(message, ExitCode.USAGE);
  }

  /** The exit status of a command that ends with it. */
  public int status() {
    return status;
  }
}
