package dev.conch.topology.internal.reader;

import dev.conch.files.Format;
import dev.conch.files.records.ReadOptions;
import dev.conch.streams.Schema;
import dev.conch.streams.internal.yaml.Node;
import dev.conch.streams.internal.yaml.YamlValues;
import dev.conch.topology.ComponentSpec.Output;
import dev.conch.topology.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads one entry of {@code components}, and checks what does not depend on the others. */
final class ComponentReader {
  private static final Pattern NAME = Pattern.compile("(?!__)[\\p{L}\\p{M}\\p{N}_.-]+");
  private static final Pattern COMPRESSED = Pattern.compile("(?i)\\.(zip|bz2|xz|zst|lz4|7z)$");
  private static final int MAX_PARALLELISM = 10_000;

  private final String topology;
  private final Variables variables;
  private final Path folder;
  private final OutputsReader outputs;
  private final TablesReader tables;
  private final KnownTypes types;

  ComponentReader(
      String topology,
      Variables variables,
      Path folder,
      Optional<Schema> schema,
      KnownTypes types) {
    this.types = types;
    this.topology = topology;
    this.variables = variables;
    this.folder = folder;
    this.outputs = new OutputsReader(schema);
    this.tables = new TablesReader(variables, folder, schema);
  }

  Draft read(Node.Entry entry) {
    if (!NAME.matcher(entry.name()).matches()) {
      entry
          .key()
          .report(
              "bad-name",
              "'" + entry.name() + "' cannot name a component",
              "use letters, digits, '_', '.' and '-', and do not start with '__'");
    }
    return entry
        .value()
        .asMap("a component", "{command: [python3, bolt.py]}")
        .map(body -> read(entry.key(), body))
        .orElseGet(
            () ->
                new Draft(
                    entry.name(),
                    Optional.empty(),
                    List.of(),
                    Optional.empty(),
                    1,
                    null,
                    Map.of(),
                    List.of(),
                    Optional.empty(),
                    null,
                    null,
                    Optional.empty(),
                    Optional.empty()));
  }

  private Draft read(Node.Scalar name, Node.Mapping body) {
    body.allowOnly(FileKeys.COMPONENT);
    String kindKey = kindKey(name, body);
    Optional<List<Node>> inputs =
        body.getOrBroken("inputs")
            .map(node -> node.asList("'inputs'", "[{from: NAME}]"))
            .orElse(Optional.of(List.of()));
    boolean spout = inputs.map(List::isEmpty).orElse(false);
    forbidMisplaced(body, kindKey, spout);
    Optional<Duration> tick = body.get("tick").flatMap(period -> Durations.read(period, "tick"));

    Optional<Kind> kind = Optional.empty();
    Optional<List<Output>> streams = Optional.empty();
    Optional<WindowReader> window = Optional.empty();
    Node node = body.get(kindKey).orElse(body);
    switch (kindKey) {
      case "command" -> {
        kind = Optional.of(new Kind.Command(command(node), env(body)));
        Scripts.check(node, folder);
        streams = outputs.declared(body);
      }
      case "class" -> {
        Optional<Kind.JvmClass> jvmClass = jvmClass(node, body);
        kind = jvmClass.map(Kind.class::cast);
        streams =
            jvmClass
                .flatMap(found -> ClassInspector.inspect(found, node, body, spout, tick))
                .flatMap(declared -> outputs.ofClass(declared, node, body));
      }
      case "read" -> {
        kind = file(node, true);
        streams = outputs.ofFile(kind.map(read -> ((Kind.Read) read).format()), name, body);
      }
      case "write" -> {
        kind = file(node, false);
        streams = Optional.of(List.of());
        if (spout) {
          name.report("missing-key", "a file sink needs 'inputs'", "add inputs: [{from: NAME}]");
        }
      }
      case "window" -> {
        window = WindowReader.read(name, node, body);
        kind = window.map(WindowReader::kind);
        Optional<List<Output>> named = outputs.declared(body);
        streams = window.isPresent() ? named : Optional.empty();
        if (spout) {
          name.report("missing-key", "a window needs 'inputs'", "add inputs: [{from: NAME}]");
        }
      }
      case "kafka" -> streams = spout ? Optional.empty() : passedOn(body);
      default -> outputs.declared(body);
    }
    SettingScopes.checkComponent(body, kindKey, spout);
    Draft draft =
        new Draft(
            name.text(),
            kind,
            inputs.orElse(List.of()),
            streams,
            body.get("parallelism").map(count -> parallelism(count, kindKey, body)).orElse(1),
            tick.orElse(null),
            ConfigReader.read(body, true),
            body.get("tables").map(tables::read).orElse(List.of()),
            StateRules.read(body, kindKey),
            StateRules.ttl(body, spout).orElse(null),
            null,
            Optional.empty(),
            window);
    Draft whole =
        body.get("kafka")
            .filter(kafka -> !kindKey.isEmpty() && inputs.isPresent() && !body.misspells("inputs"))
            .flatMap(kafka -> kafka.asMap("'kafka'", "{brokers: \"localhost:9092\", topic: posts}"))
            .map(kafka -> withKafka(draft, kafka, kindKey, name, body))
            .orElse(draft);
    boolean source = kindKey.equals("read") || (kindKey.equals("kafka") && spout);
    if (!source && !kindKey.isEmpty()) {
      body.forbid("time", "only a file or Kafka source takes 'time'", "move it to the source");
    }
    return body.get("time")
        .filter(time -> source)
        .map(time -> TimeRules.read(whole, time, body, types))
        .orElse(whole);
  }

  /** Both a file and its topic are checked, so that a variable can switch between them. */
  private Draft withKafka(
      Draft draft, Node.Mapping kafka, String kindKey, Node name, Node.Mapping body) {
    boolean hasFile = !kindKey.equals("kafka");
    boolean source = hasFile ? kindKey.equals("read") : draft.inputs().isEmpty();
    KafkaReader reader = new KafkaReader(kafka, source, hasFile);
    Optional<List<Output>> streams = draft.outputs();
    Optional<MessageFields> messages = Optional.empty();
    Optional<Kind> kind;
    if (source) {
      Optional<Kind.KafkaRead> read = reader.source(topology + "." + draft.name());
      streams = hasFile ? streams : outputs.ofFile(read.map(KafkaReader::format), name, body);
      if (read.isPresent() && streams.isPresent()) {
        new SourceFields(kafka, types).check(read.get(), streams.get().get(0).stream());
      }
      kind = read.map(Kind.class::cast);
    } else {
      Kind.KafkaWrite write = reader.sink();
      kind = Optional.of(write);
      messages = Optional.of(new MessageFields(kafka, write, streams.orElse(List.of())));
    }
    boolean usesFile = hasFile && !reader.hasBrokers();
    return new Draft(
        draft.name(),
        usesFile ? draft.kind() : kind,
        draft.inputs(),
        streams,
        usesFile ? 1 : draft.parallelism(),
        draft.tick(),
        draft.config(),
        draft.tables(),
        draft.state(),
        draft.ttl(),
        draft.time(),
        messages,
        draft.window());
  }

  /** The stream on which a Kafka sink passes its messages on, if it does. */
  private Optional<List<Output>> passedOn(Node.Mapping body) {
    Optional<List<Output>> streams = outputs.declared(body);
    if (streams.filter(list -> list.size() > 1).isPresent()) {
      body.get("outputs")
          .orElse(body)
          .report("kafka-fields", "a Kafka sink passes its messages on in one stream", "keep one");
      return Optional.empty();
    }
    return streams;
  }

  /** The key that says what the component is; empty unless there is exactly one. */
  private static String kindKey(Node.Scalar name, Node.Mapping body) {
    List<String> given = FileKeys.KINDS.stream().filter(body.byName()::containsKey).toList();
    if (given.size() == 1
        || given.equals(List.of("read", "kafka"))
        || given.equals(List.of("write", "kafka"))) {
      return given.get(0);
    } else if (given.isEmpty() && FileKeys.KINDS.stream().anyMatch(body::misspells)) {
      return "";
    }
    name.report(
        "component-kind",
        "'"
            + name.text()
            + (given.isEmpty()
                ? "' does not say what it runs"
                : "' has " + String.join(" and ", given)),
        "give it exactly one of: " + String.join(", ", FileKeys.KINDS));
    return "";
  }

  private static void forbidMisplaced(Node.Mapping body, String kind, boolean spout) {
    if (kind.isEmpty()) {
      return;
    }
    if (!kind.equals("command")) {
      body.forbid("env", "only a 'command' takes 'env'", "remove it");
      body.forbid("framing", "only a 'command' takes 'framing'", "remove it");
      body.forbid("tables", "only a 'command' takes 'tables'", "remove it");
    }
    if (!kind.equals("command") || spout) {
      body.forbid("batch", "only a 'command' with 'inputs' takes 'batch'", "remove it");
    }
    if (!kind.equals("class")) {
      body.forbid(
          "args", "only a 'class' takes 'args'", "a command's arguments go in its own list");
    }
    if (kind.equals("read")) {
      body.forbid("inputs", "a file source has no inputs", "remove them");
    }
    if (kind.equals("write")) {
      body.forbid("outputs", "a file sink has no outputs", "remove them");
      body.forbid("tick", "a file sink takes no ticks", "remove it");
    } else if (kind.equals("window")) {
      body.forbid("tick", "a window takes no ticks", "remove it: windows close by event time");
    } else if (kind.equals("kafka")) {
      body.forbid("tick", "a Kafka source or sink takes no ticks", "remove it");
    } else if (spout) {
      body.forbid("tick", "a spout takes no ticks", "remove it, or give the component 'inputs'");
    }
  }

  private static List<String> command(Node node) {
    List<String> words = new ArrayList<>();
    Optional<List<Node>> items = node.asList("'command'", "[python3, bolt.py]");
    items.orElse(List.of()).forEach(item -> words.add(processText(item, "a word of a command")));
    if (items.isPresent()
        && (words.isEmpty()
            || (items.get().get(0) instanceof Node.Scalar first && first.text().isEmpty()))) {
      node.report("bad-value", "the command names no program", "write it like [python3, bolt.py]");
    }
    return List.copyOf(words);
  }

  private static Map<String, String> env(Node.Mapping body) {
    Map<String, String> env = new LinkedHashMap<>();
    for (Node.Entry entry :
        body.get("env").map(node -> node.asEntries("'env'", "{NAME: value}")).orElse(List.of())) {
      if (entry.name().contains("=") || entry.name().contains("\0")) {
        entry
            .key()
            .report(
                "bad-name",
                "'" + entry.name() + "' cannot name an environment variable",
                "write it like NAME: value");
      }
      env.put(entry.name(), processText(entry.value(), "an environment variable"));
    }
    return Collections.unmodifiableMap(env);
  }

  private static String processText(Node node, String what) {
    String text = node.asText(what).orElse("");
    if (text.contains("\0")) {
      node.report("bad-value", what + " cannot hold a NUL character", "");
    }
    return text;
  }

  private static Optional<Kind.JvmClass> jvmClass(Node node, Node.Mapping body) {
    Optional<List<Node>> items =
        body.getOrBroken("args")
            .map(args -> args.asList("'args'", "[10, text]"))
            .orElse(Optional.of(List.of()));
    List<Object> args = new ArrayList<>();
    items.orElse(List.of()).forEach(item -> args.add(YamlValues.of(item)));
    boolean sound =
        items.filter(list -> list.stream().noneMatch(Node.Broken.class::isInstance)).isPresent();
    return node.asText("'class'")
        .filter(name -> sound)
        .map(name -> new Kind.JvmClass(name, Collections.unmodifiableList(args)));
  }

  private Optional<Kind> file(Node node, boolean source) {
    Optional<Node.Mapping> file = node.asMap("a file", "{path: data.txt, format: lines}");
    if (file.isEmpty()) {
      return Optional.empty();
    }
    file.get().allowOnly(source ? FileKeys.READ : FileKeys.WRITE);
    Node pathNode = file.get().require("path", "add a path, or \"-\" for standard input or output");
    String path =
        pathNode instanceof Node.Scalar scalar && scalar.text().equals("-")
            ? "-"
            : variables
                .path(pathNode, folder)
                .map(found -> found.toAbsolutePath().toString())
                .orElse("");
    if (!source && COMPRESSED.matcher(path).find()) {
      pathNode.report("bad-value", "a sink can compress only as gzip", "end the name in .gz");
    }
    ReadOptions options = FileOptions.read(file.get());
    return Choices.read(
            file.get().require("format", "add format: lines, jsonl or csv"), "format", Format.class)
        .map(
            format ->
                source
                    ? new Kind.Read(path, format, options)
                    : new Kind.Write(path, format, options.escapeFormulas()));
  }

  private static int parallelism(Node node, String kind, Node.Mapping body) {
    int tasks =
        node.asText("'parallelism'")
            .map(text -> text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0)
            .orElse(1);
    if (tasks < 1 || tasks > MAX_PARALLELISM) {
      node.report(
          "bad-value", "'parallelism' must be a whole number from 1 to " + MAX_PARALLELISM, "");
      return 1;
    } else if (tasks > 1
        && (kind.equals("read") || kind.equals("write"))
        && body.get("kafka").isEmpty()) {
      node.report("bad-value", "a file has one task", "remove 'parallelism'");
    }
    return tasks;
  }
}
