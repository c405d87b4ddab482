package dev.conch.bench;

import java.util.List;
import java.util.stream.Stream;

/** A library that components are written with, and the script that does the workloads in it. */
enum Client {
  PYSTORM("python3", "pystorm_api.py"),
  CONCH_PYTHON("python3", "pystorm_api.py"),
  STORM_PY("python3", "storm_py.py"),
  STORM_JS("node", "storm_js.cjs"),
  CONCH_NODE("node", "conch_node.mjs"),
  CONCH_JAVA("java -XX:+UseSerialGC -Xmn64m", "ConchJava.java");

  private final String interpreter;
  final String script;

  Client(String interpreter, String script) {
    this.interpreter = interpreter;
    this.script = script;
  }

  List<String> command(String scriptPath, Workload workload) {
    return Stream.concat(
            Stream.of(interpreter.split(" ", -1)), Stream.of(scriptPath, workload.toString()))
        .toList();
  }

  boolean counts() {
    return this == CONCH_PYTHON || this == CONCH_NODE;
  }

  boolean knowsSchemas() {
    return this == CONCH_PYTHON || this == CONCH_NODE || this == CONCH_JAVA;
  }
}
