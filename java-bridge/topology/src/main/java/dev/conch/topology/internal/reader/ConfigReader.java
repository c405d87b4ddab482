package dev.conch.topology.internal.reader;

import static java.util.Objects.requireNonNull;

import dev.conch.streams.internal.Setting;
import dev.conch.streams.internal.yaml.Node;
import dev.conch.streams.internal.yaml.Suggestions;
import dev.conch.streams.internal.yaml.YamlValues;
import dev.conch.wire.Framing;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a {@code config} map, and checks the values of Storm's settings and Conch's. */
final class ConfigReader {
  /** What the value of one of Storm's settings must be. */
  enum Rule {
    BOOLEAN("true or false"),
    TEXT("text"),
    INTEGER("a whole number"),
    NATURAL("a whole number, 0 or more"),
    COUNT("a whole number above 0"),
    NUMBER("a number"),
    NOT_NEGATIVE("a number, 0 or more"),
    POSITIVE("a number above 0");

    private final String description;

    Rule(String description) {
      this.description = description;
    }

    boolean accepts(@Nullable Object value) {
      return switch (this) {
        case BOOLEAN -> value instanceof Boolean;
        case TEXT -> value instanceof String;
        case INTEGER -> value instanceof Integer;
        case NATURAL -> value instanceof Integer number && number >= 0;
        case COUNT -> value instanceof Integer number && number > 0;
        case NUMBER -> value instanceof Number;
        case NOT_NEGATIVE -> value instanceof Number number && number.doubleValue() >= 0;
        case POSITIVE -> value instanceof Number number && number.doubleValue() > 0;
      };
    }
  }

  private static final String BATCH_EXAMPLE = "{size: 64, wait: 50ms}";

  static final String FRAMING = Setting.FRAMING.name();

  /** A table, because Storm's own validation starts its logging, which takes too long. */
  static final Properties RULES = loadRules();

  private ConfigReader() {}

  /** The {@code config} of a topology or a component. */
  static Map<String, Object> read(Node.Mapping owner, boolean ofComponent) {
    Map<String, Object> settings = new LinkedHashMap<>();
    owner
        .get("config")
        .flatMap(node -> node.asMap("'config'", "{topology.workers: 2}"))
        .ifPresent(
            config -> {
              config.forbid(
                  "topology.tasks", "Conch sets the number of tasks", "use 'parallelism'");
              if (ofComponent) {
                config.forbid(
                    "topology.kryo.register",
                    "Storm takes this only for the whole topology",
                    "move it to the top-level 'config'");
              }
              config.get(FRAMING).ifPresent(ConfigReader::framing);
              config.entries().forEach(entry -> settings.put(entry.name(), value(entry)));
            });
    if (ofComponent) {
      owner.get("framing").ifPresent(node -> settings.put(FRAMING, framing(node)));
      owner
          .get("batch")
          .flatMap(node -> node.asMap("'batch'", BATCH_EXAMPLE))
          .ifPresent(batch -> batch(batch, settings));
    }
    return Collections.unmodifiableMap(settings);
  }

  private static void batch(Node.Mapping batch, Map<String, Object> settings) {
    batch.allowOnly(FileKeys.BATCH);
    if (batch.getOrBroken("size").isEmpty() && !batch.misspells("size")) {
      batch.report("missing-key", "'batch' needs 'size'", "write it like " + BATCH_EXAMPLE);
    }
    batch
        .get("size")
        .ifPresent(
            size ->
                size.asText("'size'")
                    .ifPresent(
                        text ->
                            put(
                                settings,
                                Setting.BATCH_SIZE,
                                text,
                                size,
                                "'size' must be " + Setting.BATCH_SIZE.expected())));
    batch
        .get("wait")
        .ifPresent(
            wait ->
                Durations.read(wait, "wait", "50ms or 1s")
                    .ifPresent(
                        time ->
                            put(
                                settings,
                                Setting.BATCH_WAIT_MS,
                                time.toMillis(),
                                wait,
                                "'wait' must be a minute at most")));
  }

  private static void put(
      Map<String, Object> settings, Setting<?> setting, Object value, Node place, String rule) {
    setting
        .parse(value)
        .ifPresentOrElse(
            typed -> settings.put(setting.name(), typed),
            () -> place.report("bad-value", rule, ""));
  }

  private static String framing(Node node) {
    String framing = node.asText("the framing").orElse(Framing.JSON.toString());
    List<String> choices = Stream.of(Framing.values()).map(Framing::toString).toList();
    if (!choices.contains(framing)) {
      node.reportUnknown("framing", framing, choices);
    }
    return framing;
  }

  private static Object value(Node.Entry entry) {
    Node node = entry.value();
    Object value = YamlValues.of(node);
    String ruleName = RULES.getProperty(entry.name());
    if (value == null) {
      node.report(
          "bad-setting", "'" + entry.name() + "' has no value", "give it one, or remove it");
      return "";
    } else if (entry.name().toLowerCase(Locale.ROOT).startsWith(Setting.PREFIX)) {
      return conchValue(entry, value);
    } else if (ruleName == null) {
      return value;
    }
    Rule rule = Rule.valueOf(ruleName);
    // A variable's value is text, so a setting that needs a number or a boolean reads it from that.
    Object typed =
        rule != Rule.TEXT && value instanceof String text ? YamlValues.ofPlain(text) : value;
    if (typed == null || !rule.accepts(typed)) {
      node.report("bad-setting", "'" + entry.name() + "' must be " + rule.description, "");
      return value;
    }
    return typed;
  }

  private static Object conchValue(Node.Entry entry, Object value) {
    Setting<?> setting = Setting.all().get(entry.name());
    if (setting == null) {
      entry
          .key()
          .report(
              "bad-setting",
              "Conch has no setting '" + entry.name() + "'",
              Suggestions.fix(entry.name(), Setting.all().keySet()));
      return value;
    }
    Optional<?> typed = setting.parse(value);
    // A wrong framing has an error of its own.
    if (typed.isEmpty() && setting != Setting.FRAMING) {
      entry
          .value()
          .report("bad-setting", "'" + entry.name() + "' must be " + setting.expected(), "");
    }
    return typed.isPresent() ? typed.get() : value;
  }

  private static Properties loadRules() {
    try (InputStream in =
        requireNonNull(ConfigReader.class.getResourceAsStream("settings.properties"))) {
      Properties rules = new Properties();
      rules.load(in);
      return rules;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
