package dev.conch.bench.commands;

import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import org.apache.storm.LocalCluster;
import org.apache.storm.topology.TopologyBuilder;

/** The main class of a default LocalCluster, which gives the signal at its first tuple. */
public final class FirstTuple {
  private FirstTuple() {}

  public static void main(String[] args) throws Exception {
    for (NetworkInterface each : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      Workspace.check(each.isLoopback() || !each.isUp(), "this needs a network with only loopback");
    }
    TopologyBuilder topology = new TopologyBuilder();
    topology.setSpout("events", new EventSpout(1, args[0] + ".acked"));
    topology
        .setBolt("check", new EventChecker(1, args[0]))
        .shuffleGrouping("events", Events.STREAM);
    // Being stopped is the right way to end, and an orderly shutdown takes many seconds.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> Runtime.getRuntime().halt(Files.exists(Path.of(args[0])) ? 0 : 1)));
    new LocalCluster().submitTopology("first-tuple", Map.of(), topology.createTopology());
  }
}
