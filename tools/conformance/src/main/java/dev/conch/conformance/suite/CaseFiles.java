package dev.conch.conformance.suite;

import dev.conch.streams.Type;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.internal.yaml.Node;
import dev.conch.streams.internal.yaml.Place;
import dev.conch.streams.internal.yaml.Problems;
import dev.conch.streams.internal.yaml.YamlFile;
import dev.conch.wire.Framing;
import dev.conch.wire.Limits;
import dev.conch.wire.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads folders of case files. */
public final class CaseFiles {
  private CaseFiles() {}

  /** The suite's own cases. */
  public static List<Case> builtIn() throws InvalidFileException {
    return Resources.read(folder -> load(folder.resolve("cases")));
  }

  public static List<Case> load(Path folder) throws InvalidFileException {
    return load(folder, CaseFiles::read);
  }

  static List<Case> load(Path folder, Function<CaseNode, Case> reader) throws InvalidFileException {
    return Problems.check(
        problems -> {
          Map<String, Case> cases = new LinkedHashMap<>();
          for (Path file : files(folder, Place.wholeFile(problems, folder.toString()))) {
            Node document = YamlFile.read(file, Place.wholeFile(problems, file.toString()));
            for (Node node : document.asList("a case file", "- id: NAME").orElse(List.of())) {
              Case read = reader.apply(new CaseNode(node, 0));
              if (cases.putIfAbsent(read.id(), read) != null) {
                node.report("duplicate-id", "another case has the id '" + read.id() + "'", "");
              }
            }
          }
          return List.copyOf(cases.values());
        });
  }

  private static List<Path> files(Path folder, Place place) {
    try (Stream<Path> entries = Files.list(folder)) {
      List<Path> files =
          entries.filter(file -> file.toString().endsWith(".yaml")).sorted().toList();
      if (files.isEmpty()) {
        place.reportUnreadable("unreadable", "the folder has no .yaml files", "");
      }
      return files;
    } catch (IOException e) {
      place.reportUnreadable("unreadable", "this is not a folder that can be read", "");
      return List.of();
    }
  }

  private static Case read(CaseNode fields) {
    fields.allow(
        "id", "title", "rule", "level", "role", "framings", "forms", "needs", "handshake", "steps");
    String role = fields.has("role") ? fields.at("role").oneOf(Case.ROLES) : "bolt";
    List<String> framings =
        fields.choices("framings", Stream.of(Framing.values()).map(Framing::toString).toList());
    List<String> forms = fields.choices("forms", Mode.FORMS);
    HandshakeOptions opening = fields.has("handshake") ? opening(fields.at("handshake")) : null;
    List<Mode> modes =
        Mode.ALL.stream()
            .filter(
                mode -> framings.contains(mode.framing().toString()) && forms.contains(mode.form()))
            .filter(mode -> !mode.batched() || opening == null || opening.offer())
            .toList();
    if (modes.isEmpty()) {
      fields.reject("the case applies to no mode");
    }
    List<String> needs = new ArrayList<>(List.of(role));
    fields.list("needs").forEach(need -> needs.add(need.oneOf(Case.FEATURES)));
    if (needs.contains("state") && forms.contains("classic")) {
      fields.reject("a case that needs state must have 'forms: [batched]'");
    } else if (needs.contains("state") && role.equals("spout")) {
      needs.add("spout-state");
    }
    List<Step> steps =
        fields.at("steps").items().stream().map(step -> StepReader.read(step, role)).toList();
    return new Case(
        fields.at("id").text(),
        fields.at("title").text(),
        fields.at("rule").text(),
        fields.at("level").oneOf(Case.LEVELS),
        role,
        modes,
        needs,
        opening,
        steps);
  }

  private static Map<String, Table> tables(CaseNode handshake) {
    Map<String, Table> tables = new LinkedHashMap<>();
    for (String name : handshake.map("tables").keySet()) {
      CaseNode table = handshake.at("tables").at(name);
      table.allow("record", "key", "columns");
      List<List<?>> columns = new ArrayList<>();
      for (CaseNode column : table.list("columns")) {
        if (column.value() instanceof List<?> values) {
          columns.add(values);
        } else {
          column.reject("a column must be a list");
        }
      }
      tables.put(name, Table.of(table.at("record").text(), table.at("key").text(), columns));
    }
    return tables;
  }

  private static HandshakeOptions.State state(CaseNode state) {
    state.allow("key", "restore", "timers");
    List<Type> scalars = List.of(Type.Scalar.values());
    List<String> names = scalars.stream().map(Type::toString).toList();
    return new HandshakeOptions.State(
        state.list("key").stream()
            .map(type -> scalars.get(names.indexOf(type.oneOf(names))))
            .toList(),
        state.list("restore").stream().map(CaseNode::text).toList(),
        state.flag("timers", false));
  }

  private static HandshakeOptions opening(CaseNode fields) {
    fields.allow(
        "offer",
        "conf",
        "context",
        "extra",
        "offerExtra",
        "tables",
        "state",
        "units",
        "concurrency",
        "maxFrameBytes",
        "maxDepth",
        "outputs",
        "split",
        "activate");
    return new HandshakeOptions(
        fields.flag("offer", true),
        fields.map("conf"),
        fields.map("context"),
        fields.map("extra"),
        fields.map("offerExtra"),
        tables(fields),
        fields.has("state") ? state(fields.at("state")) : null,
        fields.flag("units", false),
        fields.number("concurrency", 1),
        new Limits(
            fields.number("maxFrameBytes", Limits.DEFAULT.maxFrameBytes()),
            fields.number("maxDepth", Limits.DEFAULT.maxDepth())),
        fields.choices("outputs", Fixture.OUTPUTS),
        fields.number("split", 0),
        fields.flag("activate", true));
  }
}
