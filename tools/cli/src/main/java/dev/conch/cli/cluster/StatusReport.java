package dev.conch.cli.cluster;

import java.io.IOException;
import java.util.List;

/** One way to print what {@code conch status} found. */
interface StatusReport {
  void list(List<Overview> topologies) throws IOException;

  void show(TopologyStatus topology) throws IOException;
}
