package dev.conch.conformance.suite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One test of a client.
 *
 * @param rule an anchor in docs/reference/protocol.md, or another page of docs/ with its anchor
 * @param level {@code must} or {@code should}
 * @param role {@code bolt} or {@code spout}
 * @param needs the features without which it is skipped, its role among them
 * @param opening the handshake of its own child, or null if it can share one
 */
public record Case(
    String id,
    String title,
    String rule,
    String level,
    String role,
    List<Mode> modes,
    List<String> needs,
    @Nullable HandshakeOptions opening,
    List<Step> steps) {
  public static final List<String> LEVELS = List.of("must", "should");
  public static final List<String> ROLES = List.of("bolt", "spout");
  public static final List<String> FEATURES =
      List.of(
          "offer",
          "bolt",
          "spout",
          "direct",
          "task-ids",
          "fields",
          "tables",
          "state",
          "spout-state",
          "timers",
          "longer-keys",
          "expiry",
          "decimals",
          "retry",
          "concurrency",
          "quiet-spout",
          "close",
          "errors",
          "recovery",
          "metrics",
          "print");

  /** The handshake of the child that plays it, whether shared or its own. */
  public HandshakeOptions handshake() {
    HandshakeOptions plain =
        opening != null
            ? opening
            : needs.contains("state") ? HandshakeOptions.STATEFUL : HandshakeOptions.USUAL;
    return needs.contains("decimals") ? plain.withDecimals() : plain;
  }

  /** The same case, asking only that a child starts. */
  public Case withoutSteps() {
    return new Case(id, title, rule, level, role, modes, needs, null, List.of());
  }
}
