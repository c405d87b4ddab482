package dev.conch.bench;

/** A library that components are written with, and the script that does the workloads in it. */
enum Client {
  PYSTORM("python3", "pystorm_api.py"),
  CONCH_PYTHON("python3", "pystorm_api.py"),
  STORM_PY("python3", "storm_py.py"),
  STORM_JS("node", "storm_js.cjs"),
  CONCH_NODE("node", "conch_node.mjs"),
  CONCH_JAVA("java", "ConchJava.java");

  final String interpreter;
  final String script;

  Client(String interpreter, String script) {
    this.interpreter = interpreter;
    this.script = script;
  }

  boolean knowsSchemas() {
    return this == CONCH_PYTHON || this == CONCH_NODE || this == CONCH_JAVA;
  }
}
