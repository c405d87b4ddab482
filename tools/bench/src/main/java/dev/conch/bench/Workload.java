package dev.conch.bench;

import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A job that contenders do. The scripts in {@code components} know it by its name. */
public enum Workload {
  RELAY(Role.BOLT, Type.Scalar.ANY, Workload::sentence, List::of),
  SPLIT(
      Role.BOLT,
      Type.Scalar.ANY,
      Workload::sentence,
      text -> List.of(((String) text).split(" ", -1))),
  SPOUT(Role.SPOUT, Type.Scalar.ANY, n -> "message " + n, List::of),
  BYTES(Role.BOLT, Type.Scalar.BYTES, Workload::bytes, List::of),
  DOUBLES(Role.BOLT, new Type.ListOf(Type.Scalar.DOUBLE), Workload::doubles, List::of);

  /** Which part of the topology the contender plays. */
  enum Role {
    BOLT,
    SPOUT
  }

  /** The one field of every stream. */
  static final String FIELD = "value";

  private static final String STREAM = "default";

  /** After this many inputs, they repeat. */
  private static final int CYCLE = 1000;

  final Role role;

  @SuppressWarnings("ImmutableEnumChecker") // Every type is immutable.
  private final Type type;

  @SuppressWarnings("ImmutableEnumChecker") // A function with no state.
  private final IntFunction<Object> input;

  @SuppressWarnings("ImmutableEnumChecker") // A function with no state.
  private final Function<Object, List<?>> work;

  Workload(Role role, Type type, IntFunction<Object> input, Function<Object, List<?>> work) {
    this.role = role;
    this.type = type;
    this.input = input;
    this.work = work;
  }

  boolean isTyped() {
    return type != Type.Scalar.ANY;
  }

  /** The stream of both the inputs and the outputs. */
  StreamSchema stream() {
    return StreamSchema.flatten(STREAM, STREAM, List.of(new Field(FIELD, type)), Map.of());
  }

  Schema schema() {
    return isTyped() ? new Schema(Map.of(STREAM, stream()), Map.of()) : Schema.EMPTY;
  }

  List<Object> inputs() {
    return IntStream.range(0, CYCLE).mapToObj(input).toList();
  }

  List<?> outputs(Object value) {
    return work.apply(value);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static byte[] bytes(int seed) {
    byte[] bytes = new byte[10 * 1024];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  private static List<Double> doubles(int seed) {
    return new Random(seed).doubles(256).boxed().collect(Collectors.toCollection(ArrayList::new));
  }

  private static String sentence(int n) {
    return IntStream.range(0, 8)
        .mapToObj(place -> "w" + (n * 8 + place))
        .collect(Collectors.joining(" "));
  }
}
