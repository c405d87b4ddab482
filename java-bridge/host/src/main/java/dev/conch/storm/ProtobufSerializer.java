package dev.conch.storm;

import dev.conch.wire.Framing;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.multilang.NoOutputException;
import org.apache.storm.task.TopologyContext;

/**
 * A {@code topology.multilang.serializer} that speaks protoshell for Storm's own {@code ShellBolt}
 * and {@code ShellSpout}. A Conch library needs {@code CONCH_FRAMING=protobuf} in its environment.
 */
public final class ProtobufSerializer extends StockSerializer {
  private static final long serialVersionUID = 1;

  public ProtobufSerializer() {
    super(Framing.PROTOBUF);
  }

  @Override
  public Number connect(Map<String, Object> conf, TopologyContext context) throws IOException {
    // A child that expects JSON would wait for this line for ever, and Storm for the child.
    Map<String, Object> terminated = new HashMap<>(conf);
    terminated.put("conch.json.terminator", "\nend\n");
    try {
      return super.connect(terminated, context);
    } catch (IOException | NoOutputException e) {
      throw new IOException(
          "component '%s' did not answer in protobuf (a Conch library needs CONCH_FRAMING=protobuf): %s"
              .formatted(context.getThisComponentId(), e.getMessage()),
          e);
    }
  }
}
