package dev.conch.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A job that every contender does. Each script in {@code components} has one of the same name. */
public enum Workload {
  RELAY(Role.BOLT, Workload::sentence, List::of),
  SPLIT(Role.BOLT, Workload::sentence, text -> List.of(text.split(" ", -1))),
  SPOUT(Role.SPOUT, n -> "message " + n, List::of);

  /** Which part of the topology the contender plays. */
  enum Role {
    BOLT,
    SPOUT
  }

  /** The one field of every stream. */
  static final String FIELD = "text";

  /** After this many inputs, they repeat. */
  private static final int CYCLE = 1000;

  final Role role;

  @SuppressWarnings("ImmutableEnumChecker") // A function with no state.
  private final IntFunction<String> input;

  @SuppressWarnings("ImmutableEnumChecker") // A function with no state.
  private final Function<String, List<String>> work;

  Workload(Role role, IntFunction<String> input, Function<String, List<String>> work) {
    this.role = role;
    this.input = input;
    this.work = work;
  }

  List<String> inputs() {
    return IntStream.range(0, CYCLE).mapToObj(input).toList();
  }

  List<String> outputs(String text) {
    return work.apply(text);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static String sentence(int n) {
    return IntStream.range(0, 8)
        .mapToObj(place -> "w" + (n * 8 + place))
        .collect(Collectors.joining(" "));
  }
}
