package dev.conch.conformance.suite;

import dev.conch.streams.Type;
import dev.conch.wire.Limits;
import dev.conch.wire.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a handshake differs from the usual one. */
public record HandshakeOptions(
    boolean offer,
    Map<String, @Nullable Object> conf,
    Map<String, @Nullable Object> context,
    Map<String, @Nullable Object> extra,
    Map<String, @Nullable Object> offerExtra,
    Map<String, Table> tables,
    @Nullable State state,
    boolean units,
    int concurrency,
    Limits limits,
    List<String> outputs,
    int split,
    boolean activate) {
  /** An offer of state: the types of the key's columns, the texts to restore, and timers. */
  public record State(List<Type> key, List<String> restore, boolean timers) {}

  public static final HandshakeOptions USUAL = usual(null);
  public static final HandshakeOptions STATEFUL = usual(new State(List.of(), List.of(), false));

  /** The same handshake, with the streams that have decimals. */
  HandshakeOptions withDecimals() {
    List<String> all = Stream.concat(outputs.stream(), Fixture.DECIMALS.stream()).toList();
    return new HandshakeOptions(
        offer,
        conf,
        context,
        extra,
        offerExtra,
        tables,
        state,
        units,
        concurrency,
        limits,
        all,
        split,
        activate);
  }

  private static HandshakeOptions usual(@Nullable State state) {
    return new HandshakeOptions(
        true,
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        Map.of(),
        state,
        false,
        1,
        Limits.DEFAULT,
        Fixture.OUTPUTS,
        0,
        true);
  }
}
