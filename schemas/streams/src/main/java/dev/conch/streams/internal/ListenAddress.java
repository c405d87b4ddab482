package dev.conch.streams.internal;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a server listens. An IPv6 host is in brackets. */
public record ListenAddress(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:([\\w.-]+|\\[[\\p{XDigit}:.]+]):)?([1-9]\\d{0,4})");

  /** Reads {@code HOST:PORT}, or a port alone, which is then on loopback. */
  public static Optional<ListenAddress> parse(String text) {
    return Optional.of(FORM.matcher(text))
        .filter(Matcher::matches)
        .map(
            parts ->
                new ListenAddress(
                    Objects.requireNonNullElse(parts.group(1), "127.0.0.1"),
                    Integer.parseInt(parts.group(2))))
        .filter(address -> address.port() <= 65_535);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
