package dev.conch.cli.cluster;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.conch.connector.Load;
import dev.conch.deploy.cluster.CheckpointStatus;
import dev.conch.deploy.cluster.TopologyOverview;
import dev.conch.deploy.cluster.TopologyStatus;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One indented object, in ASCII, so that it is safe on a terminal too. */
record JsonStatus(PrintWriter out, Instant now) implements StatusReport {
  @Override
  public void list(List<TopologyOverview> topologies) throws IOException {
    try (JsonGenerator json = startObject()) {
      json.writeArrayFieldStart("topologies");
      for (TopologyOverview topology : topologies) {
        json.writeStartObject();
        overview(json, topology);
        json.writeEndObject();
      }
    }
    out.println();
  }

  @Override
  public void show(TopologyStatus topology) throws IOException {
    try (JsonGenerator json = startObject()) {
      overview(json, topology.overview());
      json.writeNumberField("workerRestarts", topology.workerRestarts().count());
      json.writeBooleanField("workerRestartsExact", topology.workerRestarts().exact());
      failure(json, "latestWorkerRestart", topology.latestWorkerRestart());
      checkpoints(json, topology.checkpoints());
      json.writeArrayFieldStart("components");
      for (TopologyStatus.Component component : topology.components()) {
        component(json, component);
      }
    }
    out.println();
  }

  /** Closing the generator ends whatever is still open in the object. */
  private JsonGenerator startObject() throws IOException {
    JsonGenerator json =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build()
            .createGenerator(out);
    json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).useDefaultPrettyPrinter();
    json.writeStartObject();
    return json;
  }

  private static void overview(JsonGenerator json, TopologyOverview topology) throws IOException {
    json.writeStringField("name", topology.name());
    json.writeStringField("state", topology.state());
    json.writeNumberField("uptimeSeconds", topology.uptime().toSeconds());
    json.writeNumberField("workers", topology.workers());
  }

  private static void checkpoints(JsonGenerator json, @Nullable CheckpointStatus checkpoints)
      throws IOException {
    if (checkpoints == null) {
      json.writeNullField("checkpoints");
    } else {
      Duration age = checkpoints.age();
      json.writeObjectFieldStart("checkpoints");
      json.writePOJOField("ageSeconds", age == null ? null : age.toSeconds());
      json.writePOJOField("recoveries", checkpoints.recoveries());
      json.writeStringField("problem", checkpoints.problem());
      json.writeEndObject();
    }
  }

  private void component(JsonGenerator json, TopologyStatus.Component component)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("name", component.name());
    json.writeNumberField("tasks", component.tasks());
    json.writePOJOField("inPerSecond", component.inPerSecond());
    json.writePOJOField("outPerSecond", component.outPerSecond());
    json.writePOJOField("failed", component.failed());
    Load load = component.load();
    json.writePOJOField("busy", load.busy());
    json.writePOJOField("backlog", load.backlog());
    json.writePOJOField("lag", load.lag());
    json.writeStringField(
        "waitingFor", load.outage() == null ? null : load.outage().name().toLowerCase(Locale.ROOT));
    json.writeNumberField("restarts", component.restarts().count());
    json.writeBooleanField("restartsExact", component.restarts().exact());
    failure(json, "latestError", component.latestError());
    json.writeEndObject();
  }

  private void failure(JsonGenerator json, String name, TopologyStatus.@Nullable Failure error)
      throws IOException {
    if (error == null) {
      json.writeNullField(name);
    } else {
      json.writeObjectFieldStart(name);
      json.writeStringField("time", error.time().toString());
      json.writeNumberField(
          "ageSeconds", Math.max(0, Duration.between(error.time(), now).toSeconds()));
      json.writeStringField("worker", error.worker().toString());
      json.writeStringField("text", error.text());
      json.writeEndObject();
    }
  }
}
