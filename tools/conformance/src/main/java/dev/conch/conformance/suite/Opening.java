package dev.conch.conformance.suite;

import dev.conch.wire.Limits;
import dev.conch.wire.Table;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a handshake differs from the usual one. */
public record Opening(
    boolean offer,
    Map<String, @Nullable Object> conf,
    Map<String, @Nullable Object> context,
    Map<String, @Nullable Object> extra,
    Map<String, @Nullable Object> offerExtra,
    Map<String, Table> tables,
    Limits limits,
    List<String> outputs,
    int split,
    boolean activate) {
  public static final Opening USUAL =
      new Opening(
          true,
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Limits.DEFAULT,
          Fixture.OUTPUTS,
          0,
          true);
}
