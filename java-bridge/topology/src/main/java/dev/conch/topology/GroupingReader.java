package dev.conch.topology;

import dev.conch.streams.Column;
import dev.conch.streams.Field;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.file.Node;
import dev.conch.streams.file.Suggestions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a {@code grouping}, and turns the names of its key into the fields that Storm sees. */
final class GroupingReader {
  private static final String KEYED = "write it like {fields: [word]} or {partial-key: [word]}";

  private final KnownTypes types;

  GroupingReader(KnownTypes types) {
    this.types = types;
  }

  /** The stream is missing where it is not known; then only the form is checked. */
  Optional<Grouping> read(Optional<Node> written, Optional<StreamSchema> stream) {
    if (written.isEmpty()) {
      return Optional.of(new Grouping(Grouping.Mode.SHUFFLE, List.of()));
    }
    Node node = written.get();
    if (node instanceof Node.Mapping mapping && mapping.entries().size() == 1) {
      Node.Entry entry = mapping.entries().iterator().next();
      return mode(entry.key(), true)
          .map(mode -> new Grouping(mode, columns(entry.value(), stream)));
    } else if (node instanceof Node.Scalar) {
      return mode(node, false).map(mode -> new Grouping(mode, List.of()));
    }
    node.report("wrong-shape", "a grouping is a name, or a map with one key", KEYED);
    return Optional.empty();
  }

  private static Optional<Grouping.Mode> mode(Node node, boolean hasFields) {
    Optional<Grouping.Mode> mode = Choices.read(node, "grouping", Grouping.Mode.class);
    if (mode.isPresent() && mode.get().keyed() != hasFields) {
      node.report(
          "wrong-shape",
          hasFields ? "this grouping takes no fields" : "this grouping needs fields",
          hasFields ? "write its name alone" : KEYED);
      return Optional.empty();
    }
    return mode;
  }

  private List<String> columns(Node node, Optional<StreamSchema> stream) {
    Optional<List<Node>> items = node.asList("a grouping's fields", "[word]");
    if (items.filter(List::isEmpty).isPresent()) {
      node.report(
          "grouping-field", "the grouping has no fields", "name one, or use grouping: global");
    }
    Set<String> columns = new LinkedHashSet<>();
    for (Node item : items.orElse(List.of())) {
      Optional<String> name = item.asText("a field's name");
      if (name.isPresent() && stream.isPresent()) {
        columns.addAll(columnsOf(name.get(), stream.get(), item));
      }
    }
    return List.copyOf(columns);
  }

  /** A column, or all the columns of a flattened record. */
  private List<String> columnsOf(String name, StreamSchema stream, Node at) {
    List<Column> found =
        stream.columns().stream()
            .filter(column -> column.name().equals(name) || column.path().get(0).equals(name))
            .toList();
    if (found.isEmpty() && !types.mayLackColumns(stream)) {
      reportUnseen(name, stream, at);
    }
    for (Column column : found) {
      if (holdsNestedBytes(column.type())) {
        at.report(
            "grouping-bytes",
            "'%s' has bytes inside it, which Storm hashes by identity, so equal keys would go to different tasks"
                .formatted(column.name()),
            "group on another field, or make the bytes a field of their own");
      }
    }
    return found.stream().map(Column::name).toList();
  }

  private boolean holdsNestedBytes(Type column) {
    Type outer = column;
    while (outer instanceof Type.OptionalOf optional) {
      outer = optional.element();
    }
    Set<Type> seen = new HashSet<>();
    Deque<Type> left = new ArrayDeque<>(parts(outer));
    while (!left.isEmpty()) {
      Type type = left.pop();
      if (seen.add(type)) {
        left.addAll(parts(type));
      }
    }
    return seen.contains(Type.Scalar.BYTES);
  }

  private List<Type> parts(Type type) {
    if (type instanceof Type.OptionalOf optional) {
      return List.of(optional.element());
    } else if (type instanceof Type.ListOf list) {
      return List.of(list.element());
    } else if (type instanceof Type.MapOf map) {
      return List.of(map.element());
    } else if (type instanceof Type.RecordRef record) {
      return types.schema().members(record).stream().map(Field::type).toList();
    }
    return List.of();
  }

  private static void reportUnseen(String name, StreamSchema stream, Node at) {
    List<String> names = stream.columnNames();
    String usable =
        names.isEmpty()
            ? "it has no fields: use another grouping"
            : "Storm can see: " + Suggestions.list(names);
    for (Column column : stream.columns()) {
      if (name.startsWith(column.name() + ".")) {
        at.report(
            "grouping-field",
            "Storm cannot see '%s': %s, so only '%s' as a whole can be used"
                .formatted(name, whyOpaque(column, stream), column.name()),
            usable);
        return;
      }
    }
    // A member of a flattened record is often written without its field.
    Optional<String> meant =
        Suggestions.closest(name, names)
            .or(() -> names.stream().filter(column -> column.endsWith("." + name)).findFirst());
    at.report(
        "grouping-field",
        "'%s' has no field '%s'".formatted(stream.name(), name),
        meant.map(match -> "did you mean '" + match + "'? ").orElse("") + usable);
  }

  private static String whyOpaque(Column column, StreamSchema stream) {
    Type type = column.type();
    if (type instanceof Type.RecordRef) {
      return "it is below the first level";
    }
    String holder =
        stream.fields().size() == 1 && column.name().equals("Item")
            ? "'" + stream.name() + "'"
            : "'%s' of '%s'".formatted(column.name(), stream.name());
    if (type instanceof Type.OptionalOf) {
      return holder + " is an optional";
    } else if (type instanceof Type.ListOf) {
      return holder + " is a list";
    }
    return holder + (type instanceof Type.MapOf ? " is a map" : " has the type " + type);
  }
}
