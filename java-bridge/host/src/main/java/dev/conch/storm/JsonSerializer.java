package dev.conch.storm;

import dev.conch.wire.Framing;

/**
 * A {@code topology.multilang.serializer} for Storm's own {@code ShellBolt} and {@code ShellSpout}.
 * Unlike Storm's, it gives exact values that Kryo knows, makes direct emits, and logs stray output.
 */
public final class JsonSerializer extends StockSerializer {
  private static final long serialVersionUID = 1;

  public JsonSerializer() {
    super(Framing.JSON);
  }
}
