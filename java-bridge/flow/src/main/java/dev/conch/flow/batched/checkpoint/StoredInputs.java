package dev.conch.flow.batched.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.conch.flow.batched.channel.Element;
import dev.conch.flow.batched.channel.Receiver;
import dev.conch.flow.batched.channel.Route;
import dev.conch.flow.batched.channel.Stamps;
import dev.conch.streams.Column;
import dev.conch.streams.Schema;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.internal.StateText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished inputs of one task, as its checkpoints have them. Each is written once, however
 * long it waits. A key is {@code ATTEMPT:TASKS:INDEX:NUMBER}, and a value is the JSON of the
 * sender's component and index, the stream, the values, the stamp, and how many emits were passed
 * on.
 */
public final class StoredInputs {
  /** One of a task's inputs, the tasks that emit it, and its grouping. */
  public record Subscription(InputStreamInfo input, List<Integer> senders, Route route) {}

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Read(InputTuple tuple, long[] stamp, int emitsPassed) {}

  private record Stored(String key, int emitsPassed) {}

  private final long attempt;
  private final int index;
  private final int count;
  private final List<Subscription> subscriptions;
  private IdentityHashMap<Element, Stored> stored = new IdentityHashMap<>();
  private Set<String> outdated = Set.of();
  private long written;

  /** {@code index} is the task's place among the {@code count} of its component. */
  public StoredInputs(long attempt, int index, int count, List<Subscription> subscriptions) {
    this.attempt = attempt;
    this.index = index;
    this.count = count;
    this.subscriptions = subscriptions;
  }

  /**
   * Gives the receiver this task's share of the component's inputs, in their order. The first
   * checkpoint stores them anew.
   *
   * @throws ValueException if the topology has changed so that one no longer fits
   */
  public void restore(Map<String, String> table, Schema schema, Receiver receiver)
      throws ValueException {
    outdated = index == 0 ? table.keySet() : Set.of();
    Conformer conformer = new Conformer(schema);
    SortedMap<long[], Read> own = new TreeMap<>(Arrays::compare);
    Map<String, long[]> broadcastCopies = new HashMap<>();
    for (Map.Entry<String, String> entry : table.entrySet()) {
      long[] key = Stream.of(entry.getKey().split(":")).mapToLong(Long::parseLong).toArray();
      Read input = read(entry.getValue(), conformer);
      if (isOwn(input.tuple(), key[1], key[2])) {
        own.put(key, input);
      }
      if (key[1] != count && subscriptionOf(input.tuple()).route() instanceof Route.All) {
        broadcastCopies
            .computeIfAbsent(entry.getValue(), text -> new long[(int) key[1]])[(int) key[2]]++;
      }
    }
    // A new task has keys of several old ones, so it cannot repeat an input for only some of them.
    if (broadcastCopies.values().stream()
        .anyMatch(byTask -> LongStream.of(byTask).distinct().count() > 1)) {
      throw new ValueException(
          "the parallelism has changed, and only some tasks had finished a tuple that all got");
    }
    for (Read input : own.values()) {
      receiver.restore(input.tuple(), input.stamp()).setEmitsPassed(input.emitsPassed());
    }
  }

  private Read read(String text, Conformer conformer) throws ValueException {
    List<?> parts;
    try {
      parts = (List<?>) requireNonNull(StateText.readValue(text, StateText.DEEPEST));
    } catch (BrokenFrameException e) {
      throw new ValueException("one cannot be read: " + e.message(false));
    }
    String stream = "the stream '%s' of '%s'".formatted(parts.get(2), parts.get(0));
    Subscription from =
        find(parts.get(0), parts.get(2))
            .orElseThrow(() -> new ValueException("the component no longer reads " + stream));
    List<@Nullable Object> values = new ArrayList<>((List<?>) parts.get(3));
    List<Column> columns = from.input().stream().columns();
    if (values.size() != columns.size()) {
      throw new ValueException(stream + " has other fields now");
    }
    for (int i = 0; i < values.size(); i++) {
      try {
        values.set(i, conformer.conform(columns.get(i).type(), values.get(i)));
      } catch (ValueException e) {
        throw e.within(columns.get(i).name());
      }
    }
    int sender = from.senders().get(((Long) parts.get(1)).intValue() % from.senders().size());
    long[] stamp = Stamps.restore((List<?>) parts.get(4));
    return new Read(
        new InputTuple(from.input(), sender, values), stamp, ((Long) parts.get(5)).intValue());
  }

  private Optional<Subscription> find(Object component, Object stream) {
    return subscriptions.stream()
        .filter(
            each ->
                each.input().component().equals(component)
                    && each.input().stream().wireName().equals(stream))
        .findAny();
  }

  private Subscription subscriptionOf(InputTuple tuple) {
    return find(tuple.source().component(), tuple.source().stream().wireName()).orElseThrow();
  }

  private boolean isOwn(InputTuple tuple, long oldCount, long oldIndex) {
    Route route = subscriptionOf(tuple).route();
    if (route instanceof Route.ByKey byKey) {
      return byKey.indexOf(tuple.values()) == index;
    }
    return route instanceof Route.All ? index % oldCount == oldIndex : oldIndex % count == index;
  }

  /** What to write so that the store has exactly these inputs for the task. */
  Map<String, @Nullable String> changes(List<Element> unfinished) {
    Map<String, @Nullable String> changes = new HashMap<>();
    IdentityHashMap<Element, Stored> kept = new IdentityHashMap<>();
    for (Element element : unfinished) {
      if (element.tuple().source().isTimers()) {
        // A timer stays in its own table until it is acked.
        continue;
      }
      Stored known = stored.remove(element);
      if (known == null || known.emitsPassed() != element.emitsPassed()) {
        String key =
            known != null ? known.key() : attempt + ":" + count + ":" + index + ":" + written++;
        known = new Stored(key, element.emitsPassed());
        changes.put(key, text(element));
      }
      kept.put(element, known);
    }
    stored.values().forEach(finished -> changes.put(finished.key(), null));
    outdated.forEach(key -> changes.put(key, null));
    stored = kept;
    outdated = Set.of();
    return changes;
  }

  private String text(Element element) {
    InputTuple tuple = element.tuple();
    return StateText.valueText(
        List.of(
            tuple.source().component(),
            subscriptionOf(tuple).senders().indexOf(tuple.task()),
            tuple.source().stream().wireName(),
            tuple.values(),
            Stamps.store(element.stamp()),
            element.emitsPassed()));
  }
}
