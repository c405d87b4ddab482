package dev.conch.bench;

import java.util.List;
import java.util.stream.Stream;

/** A library that components are written with, and the script that does the workloads in it. */
enum Client {
  PYSTORM(Language.PYTHON, "pystorm_api.py"),
  CONCH_PYTHON(Language.PYTHON, "pystorm_api.py"),
  PYTHON_COLUMNS(Language.PYTHON, "python_columns.py"),
  STORM_PY(Language.PYTHON, "storm_py.py"),
  STORM_JS(Language.NODE, "storm_js.cjs"),
  CONCH_NODE(Language.NODE, "conch_node.mjs"),
  NODE_COLUMNS(Language.NODE, "node_columns.mjs"),
  CONCH_JAVA(Language.JAVA, "ConchJava.java");

  enum Language {
    PYTHON("python3", 0.3),
    NODE("node", 1),
    JAVA("java -XX:+UseSerialGC -Xmn64m", 2);

    private final String command;

    /** How long it takes to reach its full speed, in multiples of Node's time. */
    final double warmup;

    Language(String command, double warmup) {
      this.command = command;
      this.warmup = warmup;
    }
  }

  final Language language;
  final String script;

  Client(Language language, String script) {
    this.language = language;
    this.script = script;
  }

  List<String> command(String program, Workload workload) {
    return Stream.concat(
            Stream.of(language.command.split(" ", -1)), Stream.of(program, workload.scriptName()))
        .toList();
  }

  boolean counts() {
    return this == CONCH_PYTHON || this == CONCH_NODE;
  }

  boolean isConchs() {
    return this != PYSTORM && this != STORM_PY && this != STORM_JS;
  }
}
