package dev.conch.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.files.records.ReadOptions;
import dev.conch.kafka.RecordLayout;
import dev.conch.kafka.SourceSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaKeyTest {
  @TempDir Path folder;

  private TopologySpec load(Map<String, String> vars) throws Exception {
    String yaml =
        """
        name: feed
        vars: {brokers: "", user: me}
        components:
          in:
            read: {path: in.txt, format: lines}
            kafka:
              brokers: ${brokers}
              topic: posts
              properties:
                sasl.jaas.config: Login required username="${user}" password="${env:PASSWORD}";
            parallelism: 3
        """;
    return TopologyFile.load(Files.writeString(folder.resolve("topology.yaml"), yaml), vars);
  }

  private static Kind text(SourceSettings settings) {
    return new Kind.KafkaRead(
        settings, Kind.KafkaRead.Decoding.TEXT, RecordLayout.MESSAGE_ONLY, ReadOptions.DEFAULT);
  }

  @Test
  void withNoBrokersTheFileHasOneTask() throws Exception {
    ComponentSpec source = load(Map.of()).components().get(0);

    assertThat(source.kind()).isInstanceOf(Kind.Read.class);
    assertThat(source.parallelism()).isOne();
  }

  @Test
  void withBrokersASourceHasItsDefaultsAndItsSecretStaysAName() throws Exception {
    TopologySpec spec = load(Map.of("brokers", "a:1,b:2"));

    SourceSettings expected =
        new SourceSettings(
            "a:1,b:2",
            List.of("posts"),
            "feed.in",
            SourceSettings.Start.EARLIEST,
            null,
            Map.of(
                "sasl.jaas.config", "Login required username=\"me\" password=\"${env:PASSWORD}\";"),
            true);
    assertThat(spec.components().get(0).kind()).isEqualTo(text(expected));
    assertThat(spec.components().get(0).parallelism()).isEqualTo(3);
    assertThat(spec.outsideKafkaGroups().components().get(0).kind())
        .isEqualTo(text(expected.outsideGroup()));
  }
}
