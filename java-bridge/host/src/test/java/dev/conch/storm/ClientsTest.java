package dev.conch.storm;

import static dev.conch.storm.Components.script;
import static dev.conch.storm.Probe.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same bolt and spout, written for each client library, on Conch and on Storm's own host. */
class ClientsTest {
  private static final List<String> WORDS =
      List.of("tide", "bad", "reject", "sj\u00f8\ud83d\udc1a");
  private static AutoCloseable topology;

  enum Host {
    BATCHED,
    CLASSIC,
    STOCK
  }

  record Client(String name, Host host, List<String> command) {
    String id(String part) {
      return (name + "-" + host + "-" + part).replace('.', '-');
    }

    String[] command(String role) {
      return Stream.concat(command.stream(), Stream.of(role)).toArray(String[]::new);
    }

    @Override
    public String toString() {
      return name + " on " + host;
    }
  }

  static List<Client> clients() {
    List<Client> clients =
        new ArrayList<>(
            List.of(
                new Client("storm.py", Host.BATCHED, List.of("python3", script("storm_client.py"))),
                new Client("storm.js", Host.BATCHED, List.of("node", script("storm_client.cjs"))),
                new Client(
                    "storm.rb",
                    Host.BATCHED,
                    List.of("ruby", "-Eutf-8", script("storm_client.rb"))),
                new Client(
                    "pystorm",
                    Host.BATCHED,
                    List.of("python3", script("pystorm_client.py"), "pystorm"))));
    for (Host host : Host.values()) {
      clients.add(
          new Client("python", host, List.of("python3", script("pystorm_client.py"), "conch")));
      clients.add(new Client("node", host, List.of("node", script("conch_client.cjs"))));
    }
    return clients;
  }

  @BeforeAll
  static void submit() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    for (Client client : clients()) {
      if (Components.isInstalled(client.command().get(0))) {
        boolean stock = client.host() == Host.STOCK;
        boolean batch = client.host() == Host.BATCHED;
        builder.setSpout(client.id("feed"), new Probe.Feed("Item.Word", WORDS));
        builder
            .setBolt(
                client.id("bolt"),
                stock
                    ? new StockBolt(client.command("bolt"))
                    : new MigratedBolt(client.command("bolt")))
            .shuffleGrouping(client.id("feed"))
            .addConfiguration("conch.batch", batch)
            .addConfiguration(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
        builder
            .setBolt(client.id("bolt-sink"), new Probe.Sink())
            .shuffleGrouping(client.id("bolt"));
        builder
            .setSpout(
                client.id("spout"),
                stock
                    ? new StockSpout(client.command("spout"))
                    : ConchSpout.builder(client.command("spout"))
                        .env(Components.ENV)
                        .output("default", "word")
                        .build())
            .addConfiguration("conch.batch", batch);
        builder
            .setBolt(client.id("spout-sink"), new Probe.Sink())
            .shuffleGrouping(client.id("spout"));
      }
    }
    topology = Cluster.submit("clients", Map.of("words", WORDS), builder);
  }

  @AfterAll
  static void killingTheTopologyEndsEveryChild() throws Exception {
    topology.close();
    eventually(() -> assertThat(ProcessHandle.current().descendants()).isEmpty());
  }

  @ParameterizedTest
  @MethodSource("clients")
  void aBoltEmitsAcksFailsLogsAndTicks(Client client) {
    assumeTrue(Components.isInstalled(client.command().get(0)));
    Probe feed = Probe.of(client.id("feed"));
    Probe bolt = Probe.of(client.id("bolt"));
    Probe sink = Probe.of(client.id("bolt-sink"));
    eventually(
        () -> {
          assertThat(feed.acks)
              .as(bolt.errors::toString)
              .containsExactlyInAnyOrder(WORDS.get(0), WORDS.get(3));
          assertThat(feed.fails).containsExactlyInAnyOrder("bad", "reject");
          assertThat(bolt.logs).contains("tick", "tide went to " + sink.context.getThisTaskId());
        });
    assertThat(sink.tuples)
        .containsExactly(List.of("tide!"), List.of("reject!"), List.of(WORDS.get(3) + "!"));
    assertThat(bolt.errors).singleElement().asString().contains("a bad word");
  }

  @ParameterizedTest
  @MethodSource("clients")
  void aSpoutEmitsAndHearsOfEachTuplesFate(Client client) {
    assumeTrue(Components.isInstalled(client.command().get(0)));
    eventually(
        () ->
            assertThat(Probe.of(client.id("spout")).logs)
                .contains("ack tide", "ack bad", "fail reject", "ack " + WORDS.get(3)));
    assertThat(Probe.of(client.id("spout-sink")).tuples)
        .map(tuple -> tuple.get(0))
        .isEqualTo(WORDS);
  }

  /** {@link StockBolt}, with another {@code extends}. */
  private static final class MigratedBolt extends ConchBolt {
    MigratedBolt(String... command) {
      super(command);
      setEnv(Components.ENV);
    }

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      super.prepare(conf, context, Probe.notingErrors(context, collector));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }

  private static final class StockBolt extends ShellBolt implements IRichBolt {
    StockBolt(String... command) {
      super(command);
      setEnv(Components.ENV);
    }

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      super.prepare(conf, context, Probe.notingErrors(context, collector));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return null;
    }
  }

  private static final class StockSpout extends ShellSpout implements IRichSpout {
    StockSpout(String... command) {
      super(command);
      setEnv(Components.ENV);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return null;
    }
  }
}
