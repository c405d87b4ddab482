package dev.conch.topology.internal.reader;

import dev.conch.redis.RedisAddress;
import dev.conch.streams.internal.yaml.Node;
import dev.conch.streams.internal.yaml.Place;
import dev.conch.topology.TopologySpec;
import java.time.Duration;
import java.util.Optional;

/** Reads {@code store}. Its problems quote no line of the file, which may hold a password. */
final class StoreReader {
  private StoreReader() {}

  /** Reports a password under {@code store}, or under a top-level key that may be meant as it. */
  static boolean reportPassword(Node.Mapping root, Place file) {
    boolean found =
        root.entries().stream()
            .anyMatch(
                entry ->
                    entry.value() instanceof Node.Scalar value
                        && RedisAddress.holdsPassword(value.text()));
    if (found) {
      file.report(
          "store-password",
          "the store's address holds a password",
          "take it out, and set " + RedisAddress.PASSWORD_VARIABLE + " in the environment");
    }
    return found;
  }

  static Duration checkpoint(Node.Mapping root) {
    return root.get("checkpoint")
        .flatMap(node -> Durations.read(node, "checkpoint", "'checkpoint: 5s'"))
        .orElse(TopologySpec.USUAL_CHECKPOINT);
  }

  /** Empty text means no store, so that a variable can leave it out. */
  static Optional<RedisAddress> read(Node.Mapping root, Place file) {
    Node node = root.get("store").orElse(new Node.Broken(file));
    String url = node instanceof Node.Scalar scalar ? scalar.text() : "";
    if (node instanceof Node.Broken || (node instanceof Node.Scalar && url.isEmpty())) {
      return Optional.empty();
    }
    try {
      return Optional.of(RedisAddress.parse(url));
    } catch (IllegalArgumentException e) {
      file.report("bad-store", String.valueOf(e.getMessage()), "");
      return Optional.empty();
    }
  }
}
