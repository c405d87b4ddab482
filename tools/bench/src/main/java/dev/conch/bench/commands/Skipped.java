package dev.conch.bench.commands;

/** Says why this machine cannot time a part. */
final class Skipped extends Exception {
  private static final long serialVersionUID = 1;

  Skipped(String why) {
    super(why);
  }
}
