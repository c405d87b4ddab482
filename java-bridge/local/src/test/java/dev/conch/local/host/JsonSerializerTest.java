package dev.conch.local.host;

import static dev.conch.local.host.Observed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.storm.JsonSerializer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Storm's own host gains from Conch's JSON serializer. */
@Tag("slow")
class JsonSerializerTest {
  private static final List<String> FIELDS = List.of("nested", "double", "big", "key");

  @Test
  void exactValuesCrossKryoInDirectEmitsAmongStrayPrints() throws Exception {
    String script = Components.script("storm_values.py");
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "json-feed",
        new Observed.Feed(
            List.of("word", "ratio"),
            List.of(new Values("huge", new BigDecimal("1.5e999")), new Values("go", Double.NaN))));
    builder
        .setBolt(
            "json-bolt", new Hosts.StockBolt(Components.ENV, FIELDS, "python3", script, "bolt"))
        .shuffleGrouping("json-feed");
    builder.setSpout(
        "json-spout", new Hosts.StockSpout(Components.ENV, FIELDS, "python3", script, "spout"));
    List<String> children = List.of("json-bolt", "json-spout");
    for (String child : children) {
      builder.setBolt(child + "-sink", new Observed.Sink()).directGrouping(child, "aimed");
    }
    Map<String, Object> conf =
        Map.of(Config.TOPOLOGY_MULTILANG_SERIALIZER, JsonSerializer.class.getName());

    try (var unused = Topologies.run("json-serializer", conf, builder)) {
      eventually(
          () -> {
            assertThat(Observed.of("json-feed").acks).containsExactly("go");
            assertThat(Observed.of("json-feed").fails).containsExactly("huge");
            assertThat(Observed.of("json-spout").logs).contains("ack " + (1L << 40));
          });
      assertThat(Observed.of("json-bolt").errors)
          .singleElement()
          .asString()
          .contains("'json-feed'", "field 'ratio'");
      List<Object> values =
          List.of(
              List.of("a", Map.of("k", List.of("x"))),
              0.30000000000000004,
              BigInteger.TWO.pow(70),
              -5L);
      for (String child : children) {
        Observed.of(child + "-sink").hasExactly(List.of(values));
        assertThat(Observed.of(child).logs).contains("a line before the pid", "a stray line");
      }
    }
  }
}
