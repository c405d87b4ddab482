package dev.conch.streams;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A stream: its name in the schema and on the wire, and its fields before and after flattening. */
public record StreamSchema(String name, String wireName, List<Field> fields, List<Column> columns)
    implements Serializable {
  public StreamSchema {
    fields = List.copyOf(fields);
    columns = List.copyOf(columns);
  }

  /** Flattens each field that is a record, one level deep, into {@code field.member}. */
  public static StreamSchema flatten(
      String name, String wireName, List<Field> fields, Map<String, List<Field>> records) {
    List<Column> columns = new ArrayList<>();
    for (Field field : fields) {
      if (field.type() instanceof Type.RecordRef ref) {
        for (Field member : requireNonNull(records.get(ref.name()), ref.name())) {
          columns.add(new Column(List.of(field.name(), member.name()), member.type()));
        }
      } else {
        columns.add(new Column(List.of(field.name()), field.type()));
      }
    }
    return new StreamSchema(name, wireName, fields, columns);
  }

  /** A stream that no schema describes. */
  public static StreamSchema untyped(String name, List<String> fieldNames) {
    List<Field> fields =
        fieldNames.stream().map(field -> new Field(field, Type.Scalar.ANY)).toList();
    return flatten(name, name, fields, Map.of());
  }

  /** Whether this is one of Storm's own streams, which can only be an input. */
  public boolean reserved() {
    return wireName.startsWith("__");
  }

  /** The Storm fields. */
  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }
}
