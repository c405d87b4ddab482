package dev.conch.bench;

import org.jspecify.annotations.Nullable;

/** One way to do a workload: a client library on a host, or plain Java. */
public enum Contender {
  JAVA("java", null, null, null),
  STOCK_PYSTORM("stock-pystorm", Host.STOCK, Client.PYSTORM, null),
  CONCH_PYSTORM("conch-pystorm", Host.CONCH, Client.PYSTORM, STOCK_PYSTORM),
  CONCH_PYTHON("conch-python", Host.CONCH, Client.CONCH_PYTHON, STOCK_PYSTORM),
  STOCK_STORM_PY("stock-storm.py", Host.STOCK, Client.STORM_PY, null),
  CONCH_STORM_PY("conch-storm.py", Host.CONCH, Client.STORM_PY, STOCK_STORM_PY),
  STOCK_STORM_JS("stock-storm.js", Host.STOCK, Client.STORM_JS, null),
  CONCH_STORM_JS("conch-storm.js", Host.CONCH, Client.STORM_JS, STOCK_STORM_JS),
  CONCH_NODE("conch-node", Host.CONCH, Client.CONCH_NODE, STOCK_STORM_JS);

  private final String label;
  final @Nullable Host host;
  final @Nullable Client client;

  /** What a user would run without Conch. */
  final @Nullable Contender peer;

  Contender(String label, @Nullable Host host, @Nullable Client client, @Nullable Contender peer) {
    this.label = label;
    this.host = host;
    this.client = client;
    this.peer = peer;
  }

  @Override
  public String toString() {
    return label;
  }
}
