package dev.conch.bench.commands;

/** Two commands whose times are set side by side. */
sealed interface Row {
  /** How much larger a stage's second input is than its first. */
  int SCALE = 10;

  /** Runs a command once, checks its output, and gives its seconds. */
  interface Timing {
    double seconds() throws Exception;
  }

  /** Makes the input of a stage. */
  interface Sized {
    Timing prepare(int size) throws Exception;
  }

  String name();

  Timing first();

  Timing second();

  /** A command, and then its peer. */
  record Race(String name, Timing first, String peer, Timing second) implements Row {}

  /** A stage at its usual size, and then at {@link #SCALE} times that. */
  record Growth(String name, int size, String unit, Timing first, Timing second) implements Row {}

  static Row growth(String name, int size, String unit, Sized stage) throws Exception {
    return new Growth(name, size, unit, stage.prepare(size), stage.prepare(SCALE * size));
  }
}
