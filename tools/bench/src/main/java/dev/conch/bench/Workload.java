package dev.conch.bench;

import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** A job that contenders do, and what is measured of it. */
public enum Workload {
  RELAY(Role.BOLT, Inputs.SENTENCES, Job::relay),
  SPLIT(Role.BOLT, Inputs.SENTENCES, Job::split),
  FILTER(Role.BOLT, Inputs.SENTENCES, Job::filter),
  ALTERNATE(Role.BOLT, Inputs.SENTENCES, Job::alternate),
  POSTS(Role.BOLT, Inputs.POSTS, Job::relay),
  NESTED(Role.BOLT, Inputs.ORDERS, Job::relay),
  LARGE(Role.BOLT, Inputs.PAGES, Job::relay),
  SPOUT(Role.SPOUT, Inputs.MESSAGES, Job::relay),
  BYTES(Role.BOLT, Inputs.BYTES, Job::relay),
  DOUBLES(Role.BOLT, Inputs.DOUBLES, Job::relay),
  COUNT(Role.COUNTER, Inputs.WORDS, Job::count),
  COUNT_1M(Role.COUNTER, Inputs.WORDS, Job::count),
  RESPAWN(Role.KILLED_CHILD, Inputs.WORDS, Job::count),
  RELOAD(Role.NEW_TASK, Inputs.WORDS, Job::count),
  LATENCY_1K(Role.PACED, Inputs.SENTENCES, Job::relay),
  LATENCY_TOP(Role.PACED, Inputs.SENTENCES, Job::relay),
  IDLE(Role.IDLE, Inputs.SENTENCES, Job::relay);

  /** Which part the contender plays, and so what its score is. */
  enum Role {
    BOLT,
    SPOUT,
    /** A bolt that answers each word with its count so far. */
    COUNTER,
    /** A counter whose recovery from its child's death is timed. */
    KILLED_CHILD,
    /** A counter whose start from a full store is timed. */
    NEW_TASK,
    /** A relay that is fed at a fixed rate, and whose latency is timed. */
    PACED,
    /** A relay that gets one input and then none, and whose CPU time is taken. */
    IDLE
  }

  final Role role;

  @SuppressWarnings("ImmutableEnumChecker") // Immutable lists, and a function with no state.
  final Inputs inputs;

  @SuppressWarnings("ImmutableEnumChecker") // A function with no state.
  final Supplier<Job> job;

  Workload(Role role, Inputs inputs, Supplier<Job> job) {
    this.role = role;
    this.inputs = inputs;
    this.job = job;
  }

  boolean counts() {
    return role == Role.COUNTER || role == Role.KILLED_CHILD || role == Role.NEW_TASK;
  }

  /** Whether the score is outputs per second. */
  boolean isRated() {
    return role == Role.BOLT || role == Role.SPOUT || role == Role.COUNTER;
  }

  boolean needsSchema() {
    return this == BYTES || this == DOUBLES;
  }

  boolean hasBulkyValues() {
    return needsSchema() || this == LARGE;
  }

  /** The most inputs that are in flight. */
  int maxPending() {
    return this == LARGE ? 200 : 4000;
  }

  /** The name by which the scripts in {@code components} know the job. */
  String scriptName() {
    return switch (this) {
      case LARGE, LATENCY_1K, LATENCY_TOP, IDLE -> RELAY.toString();
      default -> toString();
    };
  }

  /** The contender's output streams. Each has the fields of the input. */
  List<String> streams() {
    return this == ALTERNATE ? List.of(Job.STREAM, Job.OTHER_STREAM) : List.of(Job.STREAM);
  }

  Schema schema() {
    Map<String, StreamSchema> streams = new LinkedHashMap<>();
    for (String name : streams()) {
      streams.put(name, StreamSchema.flatten(name, name, inputs.fields(), inputs.records()));
    }
    return new Schema(streams, inputs.records());
  }

  /** A score with its unit. */
  String show(double score) {
    String pattern =
        switch (role) {
          case BOLT, SPOUT, COUNTER -> "%,.0f/s";
          case KILLED_CHILD, NEW_TASK -> "%.1f s";
          case PACED -> "%.1f ms";
          case IDLE -> "%.1f%% CPU";
        };
    return String.format(Locale.ROOT, pattern, score);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
