package dev.conch.topology.internal.packed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.files.Format;
import dev.conch.files.records.ReadOptions;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologyFile;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.Wiring;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryRequestsTest {
  private static final String PER_TASK = "topology.component.resources.onheap.memory.mb";
  private static final String PER_WORKER = "topology.worker.max.heap.size.mb";
  private static final String TABLE = "tables: {rows: {path: rows.csv, record: Row, key: id}}";

  @TempDir Path folder;
  private StormTopology topology;
  private Map<String, Object> config;

  /** The shared heap of each component that asks for any. */
  private Map<String, Integer> requests(String settings, String boltKey) throws Exception {
    Files.writeString(
        folder.resolve("schema.yaml"),
        "records: {Row: {id: int, text: string}}\nstreams: {Line: {text: string}}");
    String yaml =
        """
        name: heap
        schema: schema.yaml
        config: {%s}
        components:
          in:
            kafka: {brokers: "localhost:9092", topic: in}
            outputs: [Line]
          work:
            command: [cat]
            inputs: [{from: in, grouping: {fields: [text]}}]
            %s
        """
            .formatted(settings, boltKey);
    TopologySpec spec =
        TopologyFile.load(Files.writeString(folder.resolve("topology.yaml"), yaml), Map.of());
    // Wiring a Kafka source takes its client, and the requests need only the component's name.
    List<ComponentSpec> wired = new ArrayList<>(spec.components());
    wired.set(0, wired.get(0).withKind(new Kind.Read("-", Format.LINES, ReadOptions.DEFAULT)));
    Wiring wiring =
        new Wiring(new TopologySpec("heap", folder, spec.schema(), spec.config(), wired), Map.of());
    topology = wiring.build(Wiring.Decorator.NONE);
    config = wiring.config();
    MemoryRequests.add(spec, topology, config);
    Map<String, Integer> requests = new HashMap<>();
    if (topology.is_set_component_to_shared_memory()) {
      topology
          .get_component_to_shared_memory()
          .forEach(
              (component, regions) ->
                  regions.forEach(
                      region ->
                          requests.put(
                              component,
                              (int) topology.get_shared_memory().get(region).get_on_heap())));
    }
    return requests;
  }

  @Test
  void usualComponentsFitStormsDefaultWorker() throws Exception {
    assertThat(requests("", "")).isEqualTo(Map.of("in", 256, "work", 128));
    assertThat(requests("", "state: true")).containsEntry("work", 512);
    assertThat(config).doesNotContainKey(PER_WORKER);
  }

  @Test
  void theUsersOwnSettingsWin() throws Exception {
    assertThat(requests(PER_TASK + ": 64", "")).isEmpty();
    assertThat(requests("", "config: {" + PER_TASK + ": 64}")).containsOnlyKeys("in");
    assertThat(requests("topology.component.resources.map: {onheap.memory.mb: 64}", "")).isEmpty();
    assertThat(requests(PER_WORKER + ": 400", "state: true"))
        .isEqualTo(Map.of("in", 144, "work", 144));
    assertThat(config).containsEntry(PER_WORKER, 400);
  }

  @Test
  void eachChildIsDeclaredOffHeapUnlessTheUserHasDoneSo() throws Exception {
    String key = "topology.component.resources.offheap.memory.mb";
    requests(PER_TASK + ": 64", "");
    assertThat(settingsOf("work")).containsEntry(key, 64);
    assertThat(settingsOf("in")).doesNotContainKey(key);
    requests(key + ": 500", "");
    assertThat(settingsOf("work")).doesNotContainKey(key);
    requests("", "config: {" + key + ": 900}");
    assertThat(settingsOf("work")).containsEntry(key, 900);
    assertThat(config).containsEntry(PER_WORKER, 128L + 900);
  }

  @Test
  void theDefaultForAChildNeverMakesNimbusRefuse() throws Exception {
    requests(PER_TASK + ": 768", "");
    assertThat(config).containsEntry(PER_WORKER, 768L + 64);
    requests(PER_TASK + ": 1000, " + PER_WORKER + ": 1010", "");
    assertThat(settingsOf("work"))
        .containsEntry("topology.component.resources.offheap.memory.mb", 10);
  }

  private Map<String, Object> settingsOf(String component) {
    return Utils.parseJson(Utils.getComponentCommon(topology, component).get_json_conf());
  }

  @Test
  void aLargeTableGetsRoomInEachTaskAndInTheWorker() throws Exception {
    String text = "x".repeat(1 << 20);
    Files.write(
        folder.resolve("rows.csv"),
        Stream.concat(Stream.of("id,text"), IntStream.range(0, 50).mapToObj(id -> id + "," + text))
            .toList());

    assertThat(requests("", TABLE)).containsEntry("work", 128 + 400);
    assertThat(settingsOf("work")).containsEntry(PER_TASK, 200).containsKey("topology.tasks");
    assertThat(config).containsEntry(PER_WORKER, 528L + 200 + 128);
  }
}
