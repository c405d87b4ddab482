package dev.conch.topology.internal.reader;

import dev.conch.files.Format;
import dev.conch.files.records.ReadOptions;
import dev.conch.kafka.ClientProperties;
import dev.conch.kafka.RecordLayout;
import dev.conch.kafka.RecordLayout.Part;
import dev.conch.kafka.SinkSettings;
import dev.conch.kafka.SourceSettings;
import dev.conch.kafka.SourceSettings.Start;
import dev.conch.streams.internal.yaml.Node;
import dev.conch.streams.internal.yaml.Place;
import dev.conch.streams.internal.yaml.YamlValues;
import dev.conch.topology.Kind;
import dev.conch.topology.Kind.KafkaRead.Decoding;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code kafka} key of one component. */
final class KafkaReader {
  private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");
  private static final Pattern BROKER =
      Pattern.compile("([\\w-]+://)?([\\w.%-]+|\\[[\\w:.%]+]):\\d{1,5}");
  private static final Pattern STARTS_LIKE_TIME = Pattern.compile("-?\\d.*");
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX]")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private enum End {
    EARLIEST,
    LATEST
  }

  private enum Encoding {
    JSON,
    BYTES
  }

  private final Node.Mapping body;
  private final String brokers;
  private final List<String> topics;
  private final Map<String, String> properties;

  /** {@code hasFile} says that a {@code read} or {@code write} can stand in for the brokers. */
  KafkaReader(Node.Mapping body, boolean source, boolean hasFile) {
    body.allowOnly(source ? FileKeys.KAFKA_SOURCE : FileKeys.KAFKA_SINK);
    this.body = body;
    this.brokers = brokers(body.require("brokers", "add brokers: HOST:PORT"), hasFile);
    Node named = body.require("topic", "name the topic");
    this.topics =
        source && named instanceof Node.Sequence list ? topics(list) : List.of(topic(named));
    this.properties = properties(body);
  }

  /**
   * Reports the secrets that are written out in a topology file. The place is the whole file, since
   * a problem anywhere else quotes its line.
   */
  static boolean reportSecrets(Node.Mapping root, Place file) {
    int reports = file.reports();
    for (Node.Entry component : entries(root, "components")) {
      if (component.value() instanceof Node.Mapping keys) {
        for (Node.Entry property : entries(keys.get("kafka").orElse(keys), "properties")) {
          if (ClientProperties.isSecret(property.name())
              && property.value() instanceof Node.Scalar value) {
            ClientProperties.refusal(property.name(), value.text())
                .map(why -> "in '" + component.name() + "', " + why)
                .ifPresent(message -> file.report("kafka-secret", message, ""));
          }
        }
      }
    }
    return file.reports() > reports;
  }

  private static Collection<Node.Entry> entries(Node owner, String key) {
    return owner instanceof Node.Mapping mapping
            && mapping.get(key).orElse(null) instanceof Node.Mapping found
        ? found.entries()
        : List.of();
  }

  boolean hasBrokers() {
    return !brokers.isEmpty();
  }

  /** Nothing if it is not known how the source decodes. */
  Optional<Kind.KafkaRead> source(String defaultGroup) {
    Optional<Node> deadLetter = body.get("dead-letter");
    SourceSettings settings =
        new SourceSettings(
            brokers,
            topics,
            body.get("group").map(KafkaReader::group).orElse(defaultGroup),
            body.get("start").flatMap(KafkaReader::start).orElse(Start.EARLIEST),
            deadLetter.map(KafkaReader::topic).orElse(null),
            properties,
            true);
    if (!topics.contains("") && !Collections.disjoint(topics, settings.deadLetterTopics())) {
      deadLetter
          .or(() -> body.get("topic"))
          .orElse(body)
          .report(
              "bad-value",
              "the source would read its own dead letters",
              deadLetter.isPresent() ? "name another topic" : "name another in 'dead-letter'");
    }
    RecordLayout layout = new RecordLayout(meta(), tombstones());
    ReadOptions options = FileOptions.read(body);
    return body.getOrBroken("decode")
        .map(node -> Choices.read(node, "decoding", Decoding.class))
        .orElse(Optional.of(Decoding.TEXT))
        .map(decoding -> new Kind.KafkaRead(settings, decoding, layout, options));
  }

  /** The format of a file whose lines are like the source's messages. */
  static Format format(Kind.KafkaRead source) {
    return source.decoding() == Decoding.JSON ? Format.JSONL : Format.LINES;
  }

  private Map<Part, String> meta() {
    Map<Part, String> fields = new EnumMap<>(Part.class);
    Optional<Node.Mapping> meta =
        body.get("meta").flatMap(node -> node.asMap("'meta'", "{key: FIELD, offset: FIELD}"));
    meta.ifPresent(map -> map.allowOnly(Stream.of(Part.values()).map(String::valueOf).toList()));
    for (Part part : Part.values()) {
      meta.flatMap(map -> map.get(part.toString()))
          .flatMap(node -> node.asText("a field's name"))
          .ifPresent(name -> fields.put(part, name));
    }
    return fields;
  }

  private boolean tombstones() {
    Optional<Node> node = body.get("tombstones");
    Object value =
        node.flatMap(found -> found.asText("'tombstones'")).map(YamlValues::ofPlain).orElse(false);
    if (!(value instanceof Boolean)) {
      node.orElseThrow().report("bad-value", "'tombstones' must be true or false", "");
    }
    return Boolean.TRUE.equals(value);
  }

  private static Optional<Start> start(Node node) {
    if (!(node instanceof Node.Scalar time && STARTS_LIKE_TIME.matcher(time.text()).matches())) {
      return Choices.read(node, "start", End.class)
          .map(end -> end == End.LATEST ? Start.LATEST : Start.EARLIEST);
    }
    try {
      long millis = TIME.parse(time.text().replace(' ', 'T'), Instant::from).toEpochMilli();
      return Optional.of(new Start(Math.max(millis, 0)));
    } catch (DateTimeException | ArithmeticException e) {
      node.report(
          "bad-value",
          "'" + time.text() + "' is not a time",
          "write it like 2024-05-01T12:00:00Z or 2024-05-01");
      return Optional.empty();
    }
  }

  Kind.KafkaWrite sink() {
    Optional<Encoding> encoding =
        body.getOrBroken("encode")
            .map(node -> Choices.read(node, "encoding", Encoding.class).orElse(Encoding.JSON));
    return new Kind.KafkaWrite(
        new SinkSettings(
            brokers,
            topics.get(0),
            field("key"),
            field("value"),
            field("headers"),
            field("timestamp"),
            encoding.equals(Optional.of(Encoding.BYTES)),
            tombstones(),
            properties),
        encoding.equals(Optional.of(Encoding.JSON)));
  }

  private @Nullable String field(String key) {
    return body.get(key).flatMap(node -> node.asText("'" + key + "'")).orElse(null);
  }

  private static List<String> topics(Node.Sequence list) {
    if (list.items().isEmpty()) {
      list.report("bad-value", "the list of topics is empty", "name a topic");
    }
    // Checkpoints know a record's topic by this hash.
    Map<Integer, String> byHash = new LinkedHashMap<>();
    for (Node item : list.items()) {
      String name = topic(item);
      String other = byHash.putIfAbsent(name.hashCode(), name);
      if (name.equals(other) && !name.isEmpty()) {
        item.report("bad-value", "'" + name + "' is listed twice", "remove one");
      } else if (other != null && !name.isEmpty()) {
        item.report(
            "bad-value",
            "'%s' and '%s' have the same hash, so one source cannot tell them apart"
                .formatted(other, name),
            "read one of them in a source of its own");
      }
    }
    return List.copyOf(byHash.values());
  }

  private static String brokers(Node node, boolean hasFile) {
    Optional<String> text =
        node.isBlank() ? Optional.of("") : node.asText("'brokers'").map(String::strip);
    if (text.isEmpty()) {
      return "";
    } else if (text.get().isEmpty() && !hasFile) {
      node.report(
          "bad-value",
          "'brokers' is empty",
          "give HOST:PORT, or add a 'read' or 'write' to use in Kafka's place");
    } else if (!text.get().isEmpty()
        && !Stream.of(text.get().split(",", -1))
            .allMatch(broker -> BROKER.matcher(broker.strip()).matches())) {
      node.report("bad-value", "'brokers' must be HOST:PORT, or several with commas", "");
    }
    return text.get();
  }

  private static String topic(Node node) {
    Optional<String> name = node.asText("a topic");
    if (name.isPresent() && !TOPIC.matcher(name.get()).matches()) {
      node.report(
          "bad-name",
          "'" + name.get() + "' cannot name a topic",
          "use up to 249 ASCII letters, digits, '_', '.' and '-'");
    }
    return name.orElse("");
  }

  private static String group(Node node) {
    Optional<String> name = node.asText("'group'");
    if (name.filter(String::isBlank).isPresent()) {
      node.report("bad-name", "the group's name is empty", "give one, or remove 'group'");
    }
    return name.orElse("");
  }

  private static Map<String, String> properties(Node.Mapping body) {
    Map<String, String> properties = new HashMap<>();
    for (Node.Entry entry :
        body.get("properties")
            .map(node -> node.asEntries("'properties'", "{compression.type: zstd}"))
            .orElse(List.of())) {
      Optional<String> value = entry.value().asText("a Kafka property");
      value.ifPresent(text -> properties.put(entry.name(), text));
      value
          .flatMap(text -> ClientProperties.refusal(entry.name(), text))
          .ifPresent(why -> entry.key().report("kafka-property", why, ""));
    }
    return properties;
  }
}
