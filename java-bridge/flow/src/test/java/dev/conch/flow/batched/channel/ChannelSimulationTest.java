package dev.conch.flow.batched.channel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.streams.StreamSchema;
import dev.conch.wire.InputStreamInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A source, two splitters and two sinks, on a network that delays and drops, under seeded
 * schedules.
 */
class ChannelSimulationTest {
  private static final int RECORDS = 200;
  private static final int SOURCE = 0;
  private static final long STEP_NANOS = 20_000_000;
  private static final InputStreamInfo INPUT =
      new InputStreamInfo(0, "upstream", StreamSchema.untyped("s", List.of("n")));

  private record Link(int from, int to) {}

  private final class Task {
    final int id;
    final Sender sender;
    final Receiver receiver =
        new Receiver("bolt", (task, stream) -> INPUT, 3, false, 1 << 20, fault -> {});
    final List<Element> held = new ArrayList<>();

    Task(int id) {
      this.id = id;
      List<Route> routes =
          id == SOURCE
              ? List.of(new Route.Shuffle(List.of(1, 2)))
              : id < 3 ? List.of(new Route.ByKey(List.of(3, 4), List.of(0))) : List.of();
      sender = new Sender(Map.of("s", routes), task -> 40, random);
    }

    void step() {
      for (int i = random.nextInt(8); i > 0 && !sender.isFull(); i--) {
        if (id == SOURCE) {
          read();
        } else {
          work();
        }
      }
      Collections.shuffle(held, random);
      while (!held.isEmpty() && random.nextInt(4) > 0) {
        receiver.ack(held.remove(0));
      }
      sender.flush(now, this::send);
      receiver.flush(this::send);
    }

    void read() {
      Integer number = unread.poll();
      if (number != null) {
        RecordAnchor record =
            new RecordAnchor() {
              @Override
              protected void ended(Outcome how) {
                if (how.lost()) {
                  unread.add(number);
                } else {
                  assertThat(ended.put(number, how)).isNull();
                }
              }
            };
        sender.emit("s", List.of(number), 4, record, 0);
        record.release(Outcome.DONE);
      }
    }

    void work() {
      Element element = receiver.poll(now);
      if (element == null) {
        return;
      }
      int number = (Integer) element.tuple().values().get(0);
      if ((id > 2 && number == poison) || (element.failures == 0 && random.nextInt(10) == 0)) {
        receiver.fail(element, "boom", now);
        return;
      }
      if (id < 3) {
        sender.emit("s", List.of(2 * number), 4, element, 0);
        sender.emit("s", List.of(2 * number + 1), 4, element, 0);
      } else {
        written.add(number);
      }
      held.add(element);
    }

    void send(int to, ChannelMessage message) {
      if (random.nextDouble() >= dropRate) {
        network.computeIfAbsent(new Link(id, to), link -> new ArrayDeque<>()).add(message);
      }
    }
  }

  private final Map<Link, Deque<ChannelMessage>> network = new LinkedHashMap<>();
  private final Deque<Integer> unread = new ArrayDeque<>();
  private final Map<Integer, Outcome> ended = new HashMap<>();
  private final List<Integer> written = new ArrayList<>();
  private final List<Task> tasks = new ArrayList<>();
  private Random random;
  private double dropRate;
  private int poison = -1;
  private long now;

  static IntStream seeds() {
    return IntStream.range(0, 100);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void failuresAndDelaysRepeatNothingAndAPoisonTupleGivesUpOnlyItsRecord(int seed) {
    poison = 2 * seed;
    run(seed, 0, 0);
    assertThat(written)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 2 * RECORDS).filter(n -> n != poison).boxed().toList());
    assertThat(ended.remove(seed).givenUp()).contains("3 failures", "'bolt': boom");
    assertThat(ended.values()).containsOnly(Outcome.DONE);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void droppedMessagesAndRestartedTasksLoseNothing(int seed) {
    run(seed, 0.02, 0.005);
    assertThat(new HashSet<>(written)).hasSize(2 * RECORDS);
    assertThat(ended.values()).containsOnly(Outcome.DONE);
  }

  @Test
  void aKeyGoesToTheTaskThatStormWouldChoose() {
    random = new Random(1);
    List<Integer> targets = List.of(3, 4, 5, 6, 7);
    Sender sender =
        new Sender(
            Map.of("s", List.of(new Route.ByKey(targets, List.of(2, 0, 1)))), task -> 1, random);
    for (int i = 0; i < 1000; i++) {
      List<Object> values =
          Arrays.asList(new byte[] {(byte) i}, i % 7 == 0 ? null : random.nextLong(), "k" + i);
      int index =
          TupleUtils.chooseTaskIndex(
              Arrays.asList(values.get(2), values.get(0), values.get(1)), targets.size());
      assertThat(sender.route("s", values, 0)).containsExactly(targets.get(index));
    }
  }

  private void run(int seed, double drops, double restarts) {
    random = new Random(seed);
    dropRate = drops;
    IntStream.range(0, RECORDS).forEach(unread::add);
    IntStream.range(0, 5).forEach(id -> tasks.add(new Task(id)));
    for (int step = 0; step < 100_000 && ended.size() < RECORDS; step++) {
      now += STEP_NANOS;
      tasks.get(random.nextInt(tasks.size())).step();
      network.forEach(this::deliverSome);
      if (random.nextDouble() < restarts) {
        int id = 1 + random.nextInt(4);
        tasks.set(id, new Task(id));
      }
      // Each of two senders may have 40 bytes waiting, and one handler's emits more.
      assertThat(tasks).allMatch(task -> drops > 0 || task.receiver.waiting() < 60);
    }
    assertThat(ended).hasSize(RECORDS);
  }

  private void deliverSome(Link link, Deque<ChannelMessage> messages) {
    Task to = tasks.get(link.to());
    while (!messages.isEmpty() && random.nextBoolean()) {
      if (messages.element() instanceof ChannelMessage.Batch batch) {
        to.receiver.hear(link.from(), batch);
      } else {
        to.sender.hear(link.from(), messages.element());
      }
      messages.remove();
    }
  }
}
