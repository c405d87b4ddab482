package dev.conch.streams.records;

import java.io.Serializable;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The fields of the stream {@code R} that a grouping uses. {@link RecordSchema#columns} checks
 * them.
 */
public record Key<R>(Class<R> stream, List<String> names) {
  /** A reference to a record's accessor, such as {@code Word::text}. */
  public interface Accessor<R, T> extends Function<R, T>, Serializable {}

  public Key {
    names = List.copyOf(names);
    if (names.isEmpty()) {
      throw new IllegalArgumentException("a key of " + stream.getName() + " needs a field");
    }
  }

  /** A field or, if it is a flattened record, all of its columns. */
  @SuppressWarnings("unchecked")
  public static <R extends Record> Key<R> of(Accessor<R, ?> field) {
    SerializedLambda reference = reference(field);
    Class<?> stream =
        MethodType.fromMethodDescriptorString(
                reference.getInstantiatedMethodType(), field.getClass().getClassLoader())
            .parameterType(0);
    return named((Class<R>) stream, reference.getImplMethodName());
  }

  /** One member of a flattened record: {@code Key.of(Described::Item, Number::X)}. */
  public static <R extends Record, F> Key<R> of(Accessor<R, F> field, Accessor<F, ?> member) {
    Key<R> whole = of(field);
    return named(
        whole.stream(), whole.names().get(0) + "." + reference(member).getImplMethodName());
  }

  /** Fields by the names that a topology file uses, such as {@code Item.X}. */
  public static <R extends Record> Key<R> named(Class<R> stream, String... names) {
    return new Key<>(stream, List.of(names));
  }

  /** These fields, and then the other's. */
  public Key<R> and(Key<R> other) {
    return new Key<>(stream, Stream.concat(names.stream(), other.names.stream()).toList());
  }

  /** Only its serialized form says which method a reference stands for. */
  private static SerializedLambda reference(Accessor<?, ?> accessor) {
    String rule =
        "a key needs a reference to an accessor, such as Word::text: Storm cannot run other code";
    try {
      Method writeReplace = accessor.getClass().getDeclaredMethod("writeReplace");
      writeReplace.setAccessible(true);
      if (writeReplace.invoke(accessor) instanceof SerializedLambda reference
          && reference.getImplMethodKind() != MethodHandleInfo.REF_invokeStatic
          && reference.getImplMethodKind() != MethodHandleInfo.REF_newInvokeSpecial
          && reference.getCapturedArgCount() == 0) {
        return reference;
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(rule, e);
    }
    throw new IllegalArgumentException(rule);
  }
}
