package dev.conch.cluster;

import static dev.conch.cluster.harness.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.conch.cluster.harness.Cluster;
import dev.conch.cluster.harness.SharedCluster;
import dev.conch.cluster.harness.Shell;
import dev.conch.kafka.Broker;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A quick bolt waits for a slow one, behind a topic that they cannot catch up with. */
@ExtendWith(SharedCluster.class)
class MonitoringTest {
  private static final String NAME = "monitored";
  private static final int WAITING = 40_000;
  private static final int FIRST_PORT = 9400;
  private static final String TEXT = "text/plain";
  private static final String PROTOBUF =
      "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited";

  @Test
  void statusStormAndPrometheusShowTheBottleneck(Cluster cluster, @TempDir Path folder)
      throws Exception {
    Broker broker = cluster.broker();
    Shell shell = cluster.shell(folder);
    broker.createTopic(NAME, 2);
    broker.send(NAME, Collections.nCopies(WAITING, "x"));
    Path file =
        Cluster.ROOT.resolve("tools/cluster-tests/src/test/projects/monitored/topology.yaml");
    try {
      // A worker whose port is taken works all the same.
      try (ServerSocket unused =
          new ServerSocket(FIRST_PORT, 1, InetAddress.getLoopbackAddress())) {
        shell.conch("submit", file.toString(), "--var=brokers=" + broker.address()).ok();
        await("Storm's capacity shows the slow bolt")
            .ignoreExceptions()
            .until(() -> capacity("slow") > Math.max(0.3, 2 * capacity("quick")));
        await("the status shows it").untilAsserted(() -> checkStatus(shell.status(NAME)));
      }

      await("each worker serves its own tasks")
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat((scrape(FIRST_PORT, TEXT) + scrape(FIRST_PORT + 1, TEXT)).lines())
                      .filteredOn(line -> line.matches("conch_(busy_ratio|lag_records).*"))
                      .map(line -> line.replaceAll("task=\"\\d+\",|} .*", ""))
                      .containsExactlyInAnyOrder(
                          "conch_lag_records{component=\"pages\",topology=\"monitored\"",
                          "conch_busy_ratio{component=\"quick\",topology=\"monitored\"",
                          "conch_busy_ratio{component=\"slow\",topology=\"monitored\"",
                          "conch_busy_ratio{component=\"slow\",topology=\"monitored\""));
      assertThat(scrape(FIRST_PORT, PROTOBUF))
          .contains("conch_acked_tuples")
          .doesNotContain("# HELP");
    } finally {
      shell.conch("kill", NAME, "--wait=0");
      broker.admin().deleteTopics(List.of(NAME)).all().get();
    }
  }

  private static void checkStatus(JsonNode status) {
    JsonNode components = status.get("components");
    assertThat(status.get("workerRestarts").asInt()).isZero();
    assertThat(components.findValuesAsText("name")).containsExactly("pages", "quick", "slow");
    assertThat(components.get(0).get("lag").asInt()).isBetween(1, WAITING - 1);
    assertThat(components.get(1).get("busy").asDouble(1)).isLessThan(0.3);
    assertThat(components.get(2).get("busy").asDouble()).isGreaterThan(0.8);
    assertThat(components.get(2).get("backlog").asInt()).isGreaterThan(1000);
  }

  /** The figure that Storm's UI shows. */
  private static double capacity(String bolt) throws Exception {
    String[] address = Cluster.NIMBUS.split(":", -1);
    try (NimbusClient client =
        NimbusClient.Builder.withConf(Utils.readDefaultConfig())
            .buildWithNimbusHostPort(address[0], Integer.valueOf(address[1]))) {
      Nimbus.Iface nimbus = client.getClient();
      String id = nimbus.getTopologySummaryByName(NAME).get_id();
      ComponentAggregateStats stats =
          nimbus.getTopologyPageInfo(id, "600", false).get_id_to_bolt_agg_stats().get(bolt);
      // The UI's page of a component must cope with Conch's figures too.
      nimbus.getComponentPageInfo(id, bolt, "600", true);
      return stats.get_specific_stats().get_bolt().get_capacity();
    }
  }

  private static String scrape(int port, String format) throws IOException {
    URLConnection get =
        URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openConnection();
    get.setRequestProperty("Accept", format);
    try (InputStream in = get.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
