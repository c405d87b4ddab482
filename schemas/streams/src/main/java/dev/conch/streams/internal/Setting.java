package dev.conch.streams.internal;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One {@code conch.*} setting: its name, its default, and the values that it may have. */
public final class Setting<T> {
  public static final String PREFIX = "conch.";

  private static final Map<String, Setting<?>> BY_NAME = new LinkedHashMap<>();

  public static final Setting<String> FRAMING = choice("conch.framing", "json", "protobuf");
  public static final Setting<Boolean> BATCH = flag("conch.batch", true);

  /** The default, 0, leaves it to the form that the child speaks. */
  public static final Setting<Integer> WINDOW = count("conch.window", 0, 1 << 24);

  /** The most inputs in one batch to a bolt. The default, 0, leaves it to the host. */
  public static final Setting<Integer> BATCH_SIZE = count("conch.batch.size", 0, 100_000);

  /** How long inputs may wait for a batch of that size to fill. */
  public static final Setting<Integer> BATCH_WAIT_MS = count("conch.batch.wait.ms", 0, 60_000);

  /** A topology file turns it on for Kafka sources and the bolts that they feed. */
  public static final Setting<Boolean> WAIT_OUT_OUTAGES = flag("conch.outage.wait", false);

  /** The default, no text, records nothing. */
  public static final Setting<String> RECORD_DIR =
      new Setting<>("conch.record.dir", "", "text", Optional::of);

  /** The file that lists the Python packages, from the topology file's folder. */
  public static final Setting<String> REQUIREMENTS =
      new Setting<>("conch.requirements", "requirements.txt", "text", Optional::of);

  /** Where Prometheus can scrape a machine's first slot. The default, no text, opens no port. */
  public static final Setting<String> METRICS =
      new Setting<>(
          "conch.metrics",
          "",
          "PORT or HOST:PORT, with a port from 1 to 65535",
          text ->
              Optional.of(text).filter(it -> it.isEmpty() || ListenAddress.parse(it).isPresent()));

  public static final Setting<Integer> START_TIMEOUT_SECS =
      count("conch.start.timeout.secs", 600, Integer.MAX_VALUE);
  public static final Setting<Integer> STOP_TIMEOUT_SECS =
      count("conch.stop.timeout.secs", 30, Integer.MAX_VALUE);

  /** Errors reach Storm's UI, and tuples hold such things as card numbers. */
  public static final Setting<Boolean> SHOW_VALUES = flag("conch.errors.show.values", false);

  public static final Setting<Integer> MAX_FAILURES =
      count("conch.max.failures", 3, Integer.MAX_VALUE);
  public static final Setting<Integer> MAX_HELD =
      count("conch.max.held", 1_000_000, Integer.MAX_VALUE);
  public static final Setting<Integer> MAX_FRAME_BYTES =
      count("conch.max.frame.bytes", 32 << 20, 1 << 30);

  /** Values are walked by recursion, here and in Kryo, on threads with the default stack. */
  public static final Setting<Integer> MAX_DEPTH = count("conch.max.depth", 200, 900);

  public static final Setting<Long> MAX_STATE_BYTES =
      number("conch.max.state.bytes", Runtime.getRuntime().maxMemory() / 2, 1L << 40, size -> size);

  private final String name;
  private final T defaultValue;
  private final String expected;
  private final Function<String, Optional<T>> parser;

  private Setting(
      String name, T defaultValue, String expected, Function<String, Optional<T>> parser) {
    this.name = name;
    this.defaultValue = defaultValue;
    this.expected = expected;
    this.parser = parser;
    BY_NAME.put(name, this);
  }

  /** Every setting, by name. */
  public static Map<String, Setting<?>> all() {
    return Collections.unmodifiableMap(BY_NAME);
  }

  public String name() {
    return name;
  }

  public T defaultValue() {
    return defaultValue;
  }

  /** What a value must be, in words that follow "must be". */
  public String expected() {
    return expected;
  }

  /** Reads a value from its text, since that is what a variable or {@code storm -c} may give. */
  public Optional<T> parse(Object value) {
    return value instanceof Map || value instanceof List
        ? Optional.empty()
        : parser.apply(value.toString());
  }

  /**
   * The value in a task's configuration, or else the default.
   *
   * @throws IllegalArgumentException if it is not a value that this setting may have
   */
  public T in(Map<String, ?> conf) {
    Object value = conf.get(name);
    if (value == null) {
      return defaultValue;
    }
    return parse(value)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    name + " must be " + expected + ", not '" + value + "'"));
  }

  private static Setting<Boolean> flag(String name, boolean defaultValue) {
    return new Setting<>(
        name,
        defaultValue,
        "true or false",
        text -> oneOf(text, List.of("true", "false")).map(Boolean::valueOf));
  }

  /** The first choice is the default. */
  private static Setting<String> choice(String name, String... choices) {
    List<String> all = List.of(choices);
    return new Setting<>(name, choices[0], "one of " + all, text -> oneOf(text, all));
  }

  private static Optional<String> oneOf(String text, List<String> choices) {
    return Optional.of(text.toLowerCase(Locale.ROOT)).filter(choices::contains);
  }

  private static Setting<Integer> count(String name, int defaultValue, int most) {
    return number(name, defaultValue, most, Long::intValue);
  }

  private static <N> Setting<N> number(
      String name, N defaultValue, long most, Function<Long, N> narrow) {
    return new Setting<>(
        name,
        defaultValue,
        "a whole number " + (most == Integer.MAX_VALUE ? "above 0" : "from 1 to " + most),
        text ->
            Optional.of(text)
                .filter(digits -> digits.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .filter(number -> number >= 1 && number <= most)
                .map(narrow));
  }
}
