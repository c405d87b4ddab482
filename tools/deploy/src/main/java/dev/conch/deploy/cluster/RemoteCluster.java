package dev.conch.deploy.cluster;

import dev.conch.deploy.DeployException;
import dev.conch.redis.RedisAddress;
import dev.conch.topology.internal.packed.PackedTopology;
import dev.conch.topology.internal.packed.TaskPhase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What Conch asks of a cluster. Each request has a connection of its own. */
public final class RemoteCluster {
  /** Nimbus may hold a submission for a minute, while its peers copy the jar. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration POLL = Duration.ofMillis(250);

  private static final Duration SLOW_START = Duration.ofSeconds(40);

  /** A tuple that no spout tracks may be between two idle tasks, so they must stay so a while. */
  private static final int DRAINED_POLLS = 4;

  private interface Request<T> {
    T send(Nimbus.Iface nimbus) throws Exception;
  }

  private final Leader leader;

  private RemoteCluster(Leader leader) {
    this.leader = leader;
  }

  /** Finds the leading Nimbus. With no {@code config}, it reads the user's storm.yaml. */
  public static RemoteCluster find(@Nullable Path config, @Nullable String nimbus)
      throws InterruptedException {
    Optional<Path> file =
        Optional.ofNullable(config).or(() -> ClientSettings.usualFile(System.getenv()));
    return new RemoteCluster(Leader.find(ClientSettings.read(file, nimbus)));
  }

  public Address address() {
    return leader.address();
  }

  public List<TopologyOverview> topologies() {
    return ask(Nimbus.Iface::getTopologySummaries, "").stream()
        .map(Statistics::overview)
        .sorted(Comparator.comparing(TopologyOverview::name))
        .toList();
  }

  /** Only the {@code trusted} store gets the password in the environment. */
  public TopologyStatus status(String name, @Nullable RedisAddress trusted) {
    return ask(
        nimbus -> {
          TopologyInfo info = nimbus.getTopologyInfoByName(name);
          return Statistics.status(
              info,
              nimbus.getUserTopology(info.get_id()),
              settings(nimbus, info.get_id()),
              trusted);
        },
        name);
  }

  public boolean has(String name) {
    return !ask(nimbus -> nimbus.isTopologyNameAllowed(name), name);
  }

  public void requireFree(String name) {
    if (has(name)) {
      throw taken(name);
    }
  }

  public void submit(Path jar, PackedTopology packed) {
    String name = packed.name();
    requireFree(name);
    ask(nimbus -> submit(nimbus, jar, name, packed.config(), packed.topology().deepCopy()), name);
  }

  /** Fails as {@link #submit} would if the name were free, and leaves nothing on the cluster. */
  public void dryRun(Path jar, PackedTopology packed) {
    String name = packed.name() + "-" + UUID.randomUUID();
    ask(
        nimbus -> {
          try {
            submit(nimbus, jar, name, packed.config(), DryRun.withBrokenInput(packed.topology()));
          } catch (InvalidTopologyException | RuntimeException refusal) {
            if (!DryRun.isForBrokenInput(refusal)) {
              throw refusal;
            }
          }
          DryRun.checkSize(
              packed.topology(), packed.config(), Utils.parseJson(nimbus.getNimbusConf()));
          return name;
        },
        name);
  }

  private static String submit(
      Nimbus.Iface nimbus,
      Path jar,
      String name,
      Map<String, Object> config,
      StormTopology topology)
      throws Exception {
    // Nimbus refuses another major version than its own, and the submitter would stamp Conch's.
    topology.set_storm_version(nimbus.getLeader().get_version());
    System.setProperty("storm.jar", jar.toString());
    // The submitter's other way to learn of a Nimbus is the topology's own settings, and
    // workers would inherit those.
    try (var unused = new NimbusClient.LocalOverride(nimbus)) {
      StormSubmitter.submitTopology(name, config, topology);
    }
    return name;
  }

  /**
   * Returns once every task runs, or fails with what is known of the cause.
   *
   * @param notices gets the errors of a topology that runs, and the news of one that is slow
   */
  public void awaitRunning(String name, Duration limit, Consumer<String> notices)
      throws InterruptedException {
    Instant start = Instant.now();
    Map<String, Object> cluster = ask(nimbus -> Utils.parseJson(nimbus.getNimbusConf()), name);
    // Nimbus schedules in rounds, and a slot that was just freed may miss one.
    Duration toSchedule =
        Duration.ofSeconds(3L * ObjectReader.getInt(cluster.get("nimbus.monitor.freq.secs")) + 5);
    Startup startup = new Startup(ask(nimbus -> nimbus.getTopologyInfoByName(name), name));
    boolean noticed = false;
    while (!startup.isRunning()) {
      Duration waited = Duration.between(start, Instant.now());
      if (startup.keepsDying()
          || waited.compareTo(limit) > 0
          || (!startup.isScheduled() && waited.compareTo(toSchedule) > 0)) {
        throw DeployException.failed(
            "'%s' does not run after %d s. It stays submitted; 'conch kill' ends it.\n%s"
                .formatted(name, waited.toSeconds(), explain(startup)));
      } else if (!noticed && waited.compareTo(SLOW_START) > 0) {
        noticed = true;
        notices.accept("Still waiting. " + explain(startup));
      }
      Thread.sleep(POLL.toMillis());
      startup.update(ask(nimbus -> nimbus.getTopologyInfoByName(name), name));
    }
    startup.errors().forEach(notices);
  }

  private String explain(Startup startup) {
    return String.join("\n", startup.explain(ask(Nimbus.Iface::getClusterInfo, "")));
  }

  /** How long Storm would let a killed topology finish its tuples. */
  public Duration messageTimeout(String name) {
    Map<String, Object> settings =
        ask(nimbus -> settings(nimbus, nimbus.getTopologySummaryByName(name).get_id()), name);
    return Duration.ofSeconds(
        ObjectReader.getInt(settings.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)));
  }

  /** Stops the sources now, and the workers after {@code seconds}. */
  public void kill(String name, int seconds) {
    ask(
        nimbus -> {
          nimbus.killTopologyWithOpts(name, after(seconds));
          return name;
        },
        name);
  }

  /**
   * Returns once a killed topology's name can be submitted again. That is due in {@code seconds},
   * which are cut short when every task has drained.
   */
  public void awaitRemoval(String name, int seconds) throws InterruptedException {
    Instant deadline = Instant.now().plusSeconds(seconds).plus(PATIENCE);
    int drainedPolls = 0;
    while (has(name)) {
      if (Instant.now().isAfter(deadline)) {
        throw DeployException.failed(
            "'" + name + "' was killed, but Nimbus has not removed it yet");
      }
      boolean confirmed = drainedPolls == DRAINED_POLLS;
      drainedPolls =
          ask(nimbus -> endIfDrained(nimbus, name, confirmed), name) ? drainedPolls + 1 : 0;
      Thread.sleep(POLL.toMillis());
    }
  }

  /** Whether every task has drained. If that is {@code confirmed}, it ends the workers too. */
  private static boolean endIfDrained(Nimbus.Iface nimbus, String name, boolean confirmed)
      throws Exception {
    try {
      TopologyInfo info = nimbus.getTopologyInfoByName(name);
      boolean drained =
          info.get_status().equals("KILLED")
              && Startup.executors(info).allMatch(TaskPhase.DRAINED::includes);
      if (drained && confirmed) {
        nimbus.killTopologyWithOpts(name, after(0));
      }
      return drained;
    } catch (NotAliveException removed) {
      return false;
    }
  }

  private static KillOptions after(int seconds) {
    KillOptions options = new KillOptions();
    options.set_wait_secs(seconds);
    return options;
  }

  private static Map<String, Object> settings(Nimbus.Iface nimbus, String id) throws Exception {
    return Utils.parseJson(nimbus.getTopologyConf(id));
  }

  private <T> T ask(Request<T> request, String topology) {
    try (NimbusClient client = leader.connect(PATIENCE)) {
      return request.send(client.getClient());
    } catch (NotAliveException e) {
      throw DeployException.failed(
          "no topology named '%s' runs at %s; 'conch status' lists those that do"
              .formatted(topology, address()));
    } catch (AlreadyAliveException e) {
      throw taken(topology);
    } catch (Exception e) {
      throw DeployException.failed("Nimbus at " + address() + ": " + Leader.explain(e));
    }
  }

  private DeployException taken(String name) {
    return DeployException.failed(
        "a topology named '%s' already runs at %s; use 'conch submit --replace', or 'conch kill'"
            .formatted(name, address()));
  }
}
