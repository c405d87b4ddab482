package dev.conch.topology.internal.reader;

import dev.conch.streams.internal.yaml.Node;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads times such as {@code 500ms}, {@code 1.5s} and {@code 1h30m}. */
public final class Durations {
  /** What {@link #parse} accepts, for error messages. */
  public static final String RULE = "a time with a unit, in whole milliseconds from 1ms to a year";

  private static final Pattern PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(ms|s|m|h|d) ?");
  private static final Map<String, Integer> MILLIS =
      Map.of("ms", 1, "s", 1000, "m", 60_000, "h", 3_600_000, "d", 86_400_000);
  private static final BigDecimal MAX_MILLIS = BigDecimal.valueOf(Duration.ofDays(365).toMillis());

  private Durations() {}

  /** In the largest unit of which it is a whole number. */
  public static String text(Duration time) {
    Map.Entry<String, Integer> unit =
        MILLIS.entrySet().stream()
            .filter(each -> time.toMillis() % each.getValue() == 0)
            .max(Map.Entry.comparingByValue())
            .orElseThrow();
    return time.toMillis() / unit.getValue() + unit.getKey();
  }

  /** The time that is the value of {@code key}. Reports one that breaks the {@link #RULE}. */
  static Optional<Duration> read(Node node, String key) {
    return read(node, key, "500ms, 5s, 2m or 1h30m");
  }

  static Optional<Duration> read(Node node, String key, String example) {
    Optional<String> text = node.asText("'" + key + "'");
    Optional<Duration> time = text.flatMap(Durations::parse);
    if (text.isPresent() && time.isEmpty()) {
      node.report("bad-value", "'" + key + "' must be " + RULE, "write it like " + example);
    }
    return time;
  }

  /** Empty if the text breaks the {@link #RULE}. */
  public static Optional<Duration> parse(String text) {
    BigDecimal millis = BigDecimal.ZERO;
    Matcher part = PART.matcher(text);
    for (int at = 0; at < text.length(); at = part.end()) {
      if (!part.region(at, text.length()).lookingAt()) {
        return Optional.empty();
      }
      BigDecimal unit = BigDecimal.valueOf(MILLIS.getOrDefault(part.group(2), 1));
      millis = millis.add(new BigDecimal(part.group(1)).multiply(unit));
    }
    boolean whole = millis.stripTrailingZeros().scale() <= 0;
    return whole && millis.signum() > 0 && millis.compareTo(MAX_MILLIS) <= 0
        ? Optional.of(Duration.ofMillis(millis.longValue()))
        : Optional.empty();
  }
}
