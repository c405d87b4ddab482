package dev.conch.cluster.harness;

import dev.conch.kafka.Broker;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** ZooKeeper, Nimbus, a supervisor with two slots, and a Kafka broker. */
public final class Cluster implements AutoCloseable {
  public static final Path ROOT = Path.of(System.getProperty("conch.root"));

  /** What workers and the shell find in their environment, for a test's own Redis. */
  public static final String STORE_PASSWORD = "low tide";

  /** Of the cluster that tests share. */
  public static final String NIMBUS = "127.0.0.1:" + StormHome.FIRST_NIMBUS_PORT;

  private final Deque<AutoCloseable> running = new ArrayDeque<>();
  private final StormHome home;
  private final Daemon supervisor;
  private Broker broker;

  /** The cluster that tests share. */
  public Cluster() throws Exception {
    this(StormHome.create(System.getenv().getOrDefault("STORM_VERSION", ""), 0));
  }

  public Cluster(StormHome home) throws Exception {
    requireOnlyLoopback();
    this.home = home;
    start(
            "zookeeper",
            home.zookeeperPort(),
            home.daemon(
                "-Dzookeeper.forceSync=no",
                "-Dzookeeper.admin.enableServer=false",
                "org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain",
                Integer.toString(home.zookeeperPort()),
                home.folder().resolve("zookeeper").toString()))
        .awaitListening();
    Daemon nimbus =
        start("nimbus", home.nimbusPort(), home.daemon("org.apache.storm.daemon.nimbus.Nimbus"));
    nimbus.awaitListening();
    supervisor = start("supervisor", home.supervisorPort(), home.supervisor());
  }

  /** The topology file of one of the tests' projects. */
  public static String project(String name) {
    return ROOT.resolve("tools/cluster-tests/src/test/projects/" + name + "/topology.yaml")
        .toString();
  }

  private static void requireOnlyLoopback() throws IOException {
    for (NetworkInterface each : NetworkInterface.networkInterfaces().toList()) {
      if (!each.isLoopback()) {
        throw new IllegalStateException(
            "Storm would listen on " + each.getName() + ": run these tests with bin/test-cluster");
      }
    }
  }

  /** Starts a server that ends with the cluster, if it is not closed before. */
  public Daemon start(String name, int port, List<String> command) throws IOException {
    Daemon daemon = new Daemon(home.logs().resolve(name + ".log"), port, command);
    running.push(daemon);
    return daemon;
  }

  public StormHome home() {
    return home;
  }

  public synchronized Broker broker() throws Exception {
    if (broker == null) {
      broker = Broker.start();
      running.push(broker);
    }
    return broker;
  }

  public Workers workers(String topology) {
    return new Workers(supervisor.awaitListening(), topology);
  }

  /** Makes the request of {@code storm rebalance TOPOLOGY -n WORKERS -w SECONDS}. */
  public void rebalance(String topology, int workers, int seconds) throws Exception {
    RebalanceOptions options = new RebalanceOptions();
    options.set_num_workers(workers);
    options.set_wait_secs(seconds);
    try (NimbusClient nimbus =
        NimbusClient.Builder.withConf(Utils.readDefaultConfig())
            .buildWithNimbusHostPort("127.0.0.1", home.nimbusPort())) {
      nimbus.getClient().rebalance(topology, options);
    }
  }

  /** A user's shell, in a folder that the test owns. */
  public Shell shell(Path folder) {
    return new Shell(folder, home);
  }

  @Override
  public void close() throws Exception {
    while (!running.isEmpty()) {
      running.pop().close();
    }
  }
}
