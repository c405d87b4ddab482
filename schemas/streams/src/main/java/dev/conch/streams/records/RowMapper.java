package dev.conch.streams.records;

import dev.conch.streams.ValueException;
import java.util.List;
import java.util.Map;

/** Carries a Java record that is no stream, such as a side table's row, as its members by name. */
public final class RowMapper<R extends Record> {
  private final Class<R> type;
  private final RecordMapper mapper;

  /**
   * The mapper of this record.
   *
   * @throws IllegalArgumentException if one of its components has a type that no schema has
   */
  public RowMapper(Class<R> type) {
    if (type.getTypeParameters().length > 0) {
      throw new IllegalArgumentException(type.getName() + " cannot be a row: it is generic");
    }
    this.type = type;
    this.mapper = new ValueMappers().ofRecord(type, List.of());
  }

  /** The members of a record of this mapper's class, as a map. */
  public Object write(Record record) throws ValueException {
    return mapper.write(record);
  }

  public R read(Map<String, ?> members) throws ValueException {
    return type.cast(mapper.read(members));
  }
}
