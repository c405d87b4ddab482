package dev.conch.streams.records;

import static java.util.Objects.requireNonNull;

import dev.conch.streams.Column;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.ValueException;
import dev.conch.streams.records.RecordMapper.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the records of one stream into its flat Storm values, and back. Threads can share it. */
public final class StreamMapper<R> {
  /** Where a column's value sits: in a field or, if that is flattened, in one of its members. */
  private record Slot(String column, Member field, @Nullable Member member) {}

  private final Class<? extends R> type;
  private final StreamSchema stream;
  private final RecordMapper record;
  private final List<Slot> slots = new ArrayList<>();
  private final List<Member> flattened = new ArrayList<>();

  /** Storm's own tuples have values that a schema leaves out, such as the period of a tick. */
  private final boolean ignoresValues;

  StreamMapper(Class<? extends R> type, StreamSchema stream, RecordMapper record) {
    this.type = type;
    this.stream = stream;
    this.record = record;
    this.ignoresValues = stream.reserved() && stream.columns().isEmpty();
    Set<String> whole = new HashSet<>();
    for (Column column : stream.columns()) {
      Member field = record.member(column.path().get(0));
      if (column.path().size() == 1) {
        whole.add(field.name());
        slots.add(new Slot(column.name(), field, null));
      } else {
        slots.add(new Slot(column.name(), field, recordOf(field).member(column.path().get(1))));
      }
    }
    stream.fields().stream()
        .filter(field -> !whole.contains(field.name()))
        .forEach(field -> flattened.add(record.member(field.name())));
  }

  public Class<? extends R> type() {
    return type;
  }

  public StreamSchema stream() {
    return stream;
  }

  /** The values of the stream's columns, in new lists and maps that Kryo knows. */
  public List<@Nullable Object> toValues(R value) throws ValueException {
    Object source = record.require(value);
    List<@Nullable Object> values = new ArrayList<>(slots.size());
    for (Slot slot : slots) {
      try {
        Member field = slot.field();
        Member member = slot.member();
        Object held = field.of(source);
        values.add(
            member == null
                ? field.mapper().write(held)
                : member.mapper().write(member.of(recordOf(field).require(held))));
      } catch (ValueException e) {
        throw e.within(slot.column());
      }
    }
    return values;
  }

  /** The record of a tuple's values, by position. The values are not changed. */
  public R fromValues(List<?> values) throws ValueException {
    if (values.size() != slots.size() && !ignoresValues) {
      throw new ValueException(
          "expected values for the fields %s, got %d"
              .formatted(stream.columnNames(), values.size()));
    }
    @Nullable Object[] arguments = new Object[record.size()];
    for (Member field : flattened) {
      arguments[field.index()] = new Object[recordOf(field).size()];
    }
    for (int i = 0; i < slots.size(); i++) {
      Slot slot = slots.get(i);
      Member member = slot.member();
      try {
        if (member == null) {
          arguments[slot.field().index()] = slot.field().mapper().read(values.get(i));
        } else {
          membersOf(slot.field(), arguments)[member.index()] = member.mapper().read(values.get(i));
        }
      } catch (ValueException e) {
        throw e.within(slot.column());
      }
    }
    for (Member field : flattened) {
      try {
        arguments[field.index()] = recordOf(field).construct(membersOf(field, arguments));
      } catch (ValueException e) {
        throw e.within(field.name());
      }
    }
    return type.cast(record.construct(arguments));
  }

  private static RecordMapper recordOf(Member flattenedField) {
    return (RecordMapper) flattenedField.mapper();
  }

  private static @Nullable Object[] membersOf(Member flattenedField, @Nullable Object[] arguments) {
    return (Object[]) requireNonNull(arguments[flattenedField.index()]);
  }
}
