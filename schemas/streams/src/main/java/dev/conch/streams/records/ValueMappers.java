package dev.conch.streams.records;

import dev.conch.streams.Type;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.TypeVariable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Does all the reflection, once: finds the mapper of each type in a schema or a table's row. */
final class ValueMappers {
  private record Use(Class<?> record, List<ValueMapper> arguments) {}

  private final Map<Use, RecordMapper> records = new HashMap<>();

  RecordMapper ofRecord(Class<?> record, List<ValueMapper> arguments) {
    if (!record.isRecord()) {
      throw new IllegalArgumentException(
          record.getName() + " is not a record, nor a schema's type");
    }
    Use use = new Use(record, arguments);
    RecordMapper known = records.get(use);
    if (known != null) {
      return known;
    }
    try {
      RecordMapper mapper = new RecordMapper(record);
      records.put(use, mapper);
      for (RecordComponent component : record.getRecordComponents()) {
        mapper.add(component, of(component.getGenericType(), use));
      }
      return mapper;
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot use the record " + record.getName(), e);
    }
  }

  private ValueMapper of(java.lang.reflect.Type type, Use owner) {
    if (type instanceof TypeVariable<?> parameter) {
      return owner.arguments().get(List.of(owner.record().getTypeParameters()).indexOf(parameter));
    } else if (type instanceof ParameterizedType generic) {
      Class<?> raw = (Class<?>) generic.getRawType();
      List<ValueMapper> arguments =
          Stream.of(generic.getActualTypeArguments()).map(argument -> of(argument, owner)).toList();
      if (raw == Optional.class) {
        return new ValueMapper.OfOptional(arguments.get(0));
      } else if (raw == List.class) {
        return new ValueMapper.OfList(arguments.get(0));
      }
      return raw == Map.class ? new ValueMapper.OfMap(arguments.get(1)) : ofRecord(raw, arguments);
    }
    Class<?> plain = (Class<?>) type;
    Type.Scalar scalar = JavaDeclarations.SCALARS.get(plain);
    if (scalar == null) {
      return ofRecord(plain, List.of());
    }
    return scalar == Type.Scalar.ANY ? new ValueMapper.OfAny() : new ValueMapper.OfScalar(scalar);
  }
}
