package dev.conch.local.host;

import static dev.conch.local.host.Components.script;
import static dev.conch.local.host.Observed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.local.LocalRun;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.flux.FluxBuilder;
import org.apache.storm.flux.model.ExecutionContext;
import org.apache.storm.flux.model.TopologyDef;
import org.apache.storm.generated.StormTopology;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** Flux itself builds a topology from a file in which only the class names have changed. */
@Tag("slow")
class FluxTest {
  private static final String FILE =
      """
      name: flux
      spouts:
        - id: flux-words
          className: dev.conch.storm.ConchSpout
          constructorArgs: [[python3, "%1$s", spout], [word]]
          configMethods:
            - {name: setEnv, args: [{PYTHONPATH: "%2$s"}]}
            - {name: addComponentConfig, args: [words, [ebb, flow]]}
            - {name: changeChildCWD, args: [false]}
      bolts:
        - id: flux-shout
          className: dev.conch.storm.ConchBolt
          constructorArgs: [[python3, "%1$s", bolt]]
          configMethods:
            - {name: setEnv, args: [{PYTHONPATH: "%2$s"}]}
            - {name: addComponentConfig, args: [volume, 11]}
            - {name: setDefaultStream, args: [[replaced, later]]}
            - {name: setDefaultStream, args: [[shout]]}
            - {name: setNamedStream, args: [errors, [word, why]]}
        - id: flux-sink
          className: dev.conch.local.host.FluxTest$Sink
      streams:
        - {from: flux-words, to: flux-shout, grouping: {type: FIELDS, args: [word]}}
        - {from: flux-shout, to: flux-sink, grouping: {type: FIELDS, args: [shout]}}
      """
          .formatted(script("storm_client.py"), Components.ENV.get("PYTHONPATH"));

  /** Flux needs a public constructor. */
  public static final class Sink extends Observed.Sink {}

  @Test
  void aFluxFileSwitchesByItsClassNames() throws Exception {
    // FluxParser does this too, but needs another version of SnakeYAML than Storm's.
    TopologyDef file = new Yaml().loadAs(FILE, TopologyDef.class);
    StormTopology topology = FluxBuilder.buildTopology(new ExecutionContext(file, new Config()));

    var shout = topology.get_bolts().get("flux-shout").get_common();
    assertThat(shout.get_streams().get("errors").get_output_fields())
        .containsExactly("word", "why");
    assertThat(shout.get_json_conf()).contains("\"volume\":11");
    try (var unused = LocalRun.of("flux", topology).config(Map.of()).build().start()) {
      eventually(
          () -> Observed.of("flux-sink").hasExactly(List.of(List.of("ebb!"), List.of("flow!"))));
    }
  }
}
