package dev.conch.redis.internal;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.StateStore;
import dev.conch.redis.RedisAddress;
import dev.conch.streams.Type;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task's place and writes. Each call sends its script, so the server need remember none. */
public final class TaskSession implements StateStore.Session {
  private static final String JOIN = RedisConnection.script("join.lua");
  private static final String WRITE = RedisConnection.script("write.lua");

  /** Lua unpacks fewer than 8,000 values at once. */
  private static final int MAX_COMMAND_ARGUMENTS = 2000;

  /** Nimbus makes a topology's id of its name, a count, and the time. */
  private static final Pattern SUBMITTED = Pattern.compile("-\\d+-(\\d{1,12})$");

  private final RedisConnection link;
  private final StateStore.Owner owner;
  private final StoredState stored;
  private final String place;
  private final String id = UUID.randomUUID().toString();
  private final long openedNanos = System.nanoTime();

  /** When Nimbus took the topology, in seconds since 1970; 0 in a local run. */
  private final String deployment;

  /** When this session was opened, in microseconds by the server's clock; 0 until that is known. */
  private long started;

  public TaskSession(RedisAddress address, StateStore.Owner owner) {
    this(new RedisConnection(address), owner);
  }

  TaskSession(RedisConnection link, StateStore.Owner owner) {
    this.link = link;
    this.owner = owner;
    stored = new StoredState(link, owner.topology(), owner.component());
    place = "task:" + owner.component() + ":" + owner.taskIndex();
    Matcher submitted = SUBMITTED.matcher(owner.stormId());
    deployment = submitted.find() ? submitted.group(1) : "0";
  }

  @Override
  public StateStore.@Nullable Progress join(long left) throws IOException {
    stored.checkServer();
    if (started == 0) {
      started = stored.now() - (System.nanoTime() - openedNanos) / 1_000;
    }
    List<Type> key = owner.key();
    List<String> keys = new ArrayList<>(List.of(stored.team, stored.staged, stored.meta));
    Stream.of(StateStore.Table.values()).map(stored::nameOf).forEach(keys::add);
    List<String> arguments =
        Stream.<Object>of(
                StoredState.VERSION,
                key == null ? "" : StoredState.text(key),
                owner.stormId() + " " + owner.team() + " " + owner.layout(),
                place,
                id,
                owner.team(),
                left,
                deployment,
                started,
                StoredState.LIVE_MICROS)
            .map(String::valueOf)
            .toList();
    List<?> answer = (List<?>) link.call(redis -> redis.eval(JOIN, keys, arguments));
    return switch (answer.get(0).toString()) {
      case "version" -> throw stored.otherVersion(answer.get(1).toString());
      case "key" -> throw stored.otherKey(answer.get(1).toString(), requireNonNull(key));
      case "live" -> throw stored.inUse();
      case "unfinished" ->
          throw link.fault(
              "has a checkpoint with unfinished tuples, which the per-tuple delivery cannot take"
                  + " up: run the batched topology again until it has finished them");
      case "replaced" -> null;
      default ->
          new StateStore.Progress(
              (Long) answer.get(1), 0, (Long) answer.get(2), (Long) answer.get(3) > 0);
    };
  }

  @Override
  public void read(StateStore.Table table, BiConsumer<String, String> entries) throws IOException {
    stored.read(table, entries);
  }

  @Override
  public StateStore.Progress write(
      long attempt, long number, Map<StateStore.Table, Map<String, @Nullable String>> part)
      throws IOException {
    List<String> arguments = new ArrayList<>();
    Stream.<Object>of(place, id, owner.team(), attempt, number, deployment)
        .forEach(value -> arguments.add(value.toString()));
    part.forEach(
        (table, changes) -> {
          List<String> pairs = new ArrayList<>(2 * changes.size());
          List<String> removed = new ArrayList<>();
          changes.forEach(
              (key, value) -> {
                if (value == null) {
                  removed.add(key);
                } else {
                  pairs.add(key);
                  pairs.add(value);
                }
              });
          addCommands("HSET", stored.nameOf(table), pairs, arguments);
          addCommands("HDEL", stored.nameOf(table), removed, arguments);
        });
    // The last part also waits for the others to take effect.
    Duration extra = number > 0 && owner.team() > 0 ? RedisConnection.LARGE_ANSWER : Duration.ZERO;
    List<String> keys = List.of(stored.team, stored.staged);
    List<?> answer =
        (List<?>)
            link.call(extra.plus(timeFor(arguments)), redis -> redis.eval(WRITE, keys, arguments));
    return new StateStore.Progress(
        (Long) answer.get(0), (Long) answer.get(1), (Long) answer.get(2), (Long) answer.get(3) > 0);
  }

  private static void addCommands(String verb, String hash, List<String> words, List<String> to) {
    for (int from = 0; from < words.size(); from += MAX_COMMAND_ARGUMENTS) {
      List<String> some = words.subList(from, Math.min(words.size(), from + MAX_COMMAND_ARGUMENTS));
      Collections.addAll(to, Integer.toString(2 + some.size()), verb, hash);
      to.addAll(some);
    }
  }

  /** Allows for a server that takes only 1 MB or 20,000 arguments a second. */
  private static Duration timeFor(List<String> arguments) {
    long characters = arguments.stream().mapToLong(String::length).sum();
    return Duration.ofMillis(characters / 1_000 + arguments.size() / 20);
  }

  @Override
  public void close() {
    link.close();
  }
}
