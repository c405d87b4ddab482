package dev.conch.bench;

import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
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
  DOUBLES(Role.BOLT, new Type.ListOf(Type.Scalar.DOUBLE), Workload::doubles, List::of),
  COUNT(Role.COUNTER),
  COUNT_1M(Role.COUNTER),
  RESPAWN(Role.KILLED_CHILD),
  RELOAD(Role.NEW_TASK);

  /** Which part of the topology the contender plays. */
  enum Role {
    BOLT,
    SPOUT,
    /** A bolt that answers each word with its count so far. */
    COUNTER,
    /** A counter whose recovery from its child's death is timed. */
    KILLED_CHILD,
    /** A counter whose start from a full store is timed. */
    NEW_TASK
  }

  /** The one field of every stream. */
  static final String FIELD = "value";

  private static final String STREAM = "default";

  /** After this many inputs, they repeat. */
  private static final int CYCLE = 1000;

  private static final int TEXT_WORDS = 100_000;
  private static final int VOCABULARY = 10_000;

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

  Workload(Role role) {
    this(role, Type.Scalar.ANY, Workload::word, List::of);
  }

  boolean counts() {
    return role != Role.BOLT && role != Role.SPOUT;
  }

  boolean isRecovery() {
    return role == Role.KILLED_CHILD || role == Role.NEW_TASK;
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
    return IntStream.range(0, counts() ? TEXT_WORDS : CYCLE).mapToObj(input).toList();
  }

  /** Does the job in Java, from the first input on. */
  Function<Object, List<?>> worker() {
    Map<Object, Long> counts = new HashMap<>();
    return counts() ? word -> List.of(counts.merge(word, 1L, Long::sum)) : work;
  }

  /** The output that is due at each place. Two laps of the inputs show how all others go. */
  LongFunction<Object> outputs() {
    Function<Object, List<?>> worker = worker();
    Object[] first = lap(worker);
    if (!counts()) {
      return place -> first[(int) (place % first.length)];
    }
    long[] once = Arrays.stream(first).mapToLong(Long.class::cast).toArray();
    long[] twice = Arrays.stream(lap(worker)).mapToLong(Long.class::cast).toArray();
    return place -> {
      int at = (int) (place % once.length);
      return once[at] + place / once.length * (twice[at] - once[at]);
    };
  }

  private Object[] lap(Function<Object, List<?>> worker) {
    return inputs().stream().flatMap(value -> worker.apply(value).stream()).toArray();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static byte[] bytes(int seed) {
    byte[] bytes = new byte[10 * 1024];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  private static List<Double> doubles(int seed) {
    return new Random(seed).doubles(256).boxed().collect(Collectors.toCollection(ArrayList::new));
  }

  /** As in real text, the nth commonest word comes about 1/n as often as the first. */
  private static String word(int place) {
    return "w"
        + (int) Math.pow(VOCABULARY, place == 0 ? 0 : new SplittableRandom(place).nextDouble());
  }

  private static String sentence(int n) {
    return IntStream.range(0, 8)
        .mapToObj(place -> "w" + (n * 8 + place))
        .collect(Collectors.joining(" "));
  }
}
