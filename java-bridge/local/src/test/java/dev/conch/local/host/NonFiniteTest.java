package dev.conch.local.host;

import static dev.conch.local.host.Observed.eventually;

import dev.conch.storm.ConchBolt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class NonFiniteTest {
  private static final String STORM_PY =
      """
      import sys
      sys.modules["simplejson"] = None  # storm.py prefers it, and it refuses NaN.
      import storm
      class Relay(storm.BasicBolt):
          def process(self, tup):
              assert type(tup.values[1]) is float
              storm.emit(tup.values)
      Relay().run()
      """;

  // These compute their numbers anew, since a value that is only passed on is not sent back.
  private static final String PYTHON =
      """
      import conch
      class Negate(conch.Bolt):
          def process(self, tup):
              name, x, nested = tup.values
              self.emit([name, -x, {"NaN": [-nested["NaN"][0]]}])
      Negate().run()
      """;

  private static final String NODE =
      """
      class Negate extends require("conch-storm").Bolt {
        process({ values: [name, x, nested] }) {
          this.emit([name, -x, { NaN: [-nested.NaN[0]] }]);
        }
      }
      new Negate().run();
      """;

  /** Kryo knows only the plain collections. */
  private static List<Object> row(double x) {
    return new Values("say " + x, x, new HashMap<>(Map.of("NaN", new ArrayList<>(List.of(x)))));
  }

  @Test
  void nanAndTheInfinitiesPassThroughEveryLibraryAndFormInJson() throws Exception {
    List<List<Object>> rows =
        List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY).stream()
            .map(NonFiniteTest::row)
            .toList();
    TopologyBuilder builder = new TopologyBuilder();
    String last = "odd-feed";
    builder.setSpout(last, new Observed.Feed(List.of("name", "x", "nested"), rows));
    for (boolean batch : new boolean[] {true, false}) {
      for (String[] command :
          new String[][] {
            {"python3", "-c", PYTHON}, {"node", "-e", NODE}, {"python3", "-c", STORM_PY}
          }) {
        ConchBolt bolt =
            ConchBolt.builder(command)
                .env(Components.ENV)
                .output("default", "name", "x", "nested")
                .build();
        builder
            .setBolt(last + "+", bolt)
            .shuffleGrouping(last)
            .addConfiguration("conch.batch", batch);
        last += "+";
      }
    }
    builder.setBolt("odd-sink", new Observed.Sink()).shuffleGrouping(last);

    try (var unused = Topologies.run("non-finite", Map.of(), builder)) {
      eventually(() -> Observed.of("odd-sink").hasExactly(rows));
    }
  }
}
