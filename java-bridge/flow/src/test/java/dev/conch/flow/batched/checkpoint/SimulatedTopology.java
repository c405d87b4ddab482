package dev.conch.flow.batched.checkpoint;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.connector.Fault;
import dev.conch.connector.StateStore;
import dev.conch.flow.batched.channel.ChannelMessage;
import dev.conch.flow.batched.channel.Element;
import dev.conch.flow.batched.channel.Receiver;
import dev.conch.flow.batched.channel.Route;
import dev.conch.flow.batched.channel.Sender;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.ValueException;
import dev.conch.wire.InputStreamInfo;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Two sources, a bolt that gives each record a random key, a bolt that counts by key and moves its
 * counts to the sink at ticks, and a file. Only the protocol is the product's own.
 */
final class SimulatedTopology {
  static final int RECORDS = 40;

  private static final long STEP_NANOS = 15_000_000;
  private static final long INTERVAL_NANOS = 200_000_000;
  private static final List<String> COMPONENTS = List.of("source", "label", "count", "sink");
  static final StreamSchema STREAM = StreamSchema.untyped("s", List.of("key", "what", "n"));

  /** Mistakes that the simulation must catch. */
  enum Mistake {
    NONE,
    PARTS_TAKE_EFFECT_ALONE,
    HELD_INPUTS_ARE_LEFT_OUT,
    BARRIERS_COME_A_BATCH_LATE,
    GAPS_GO_UNNOTICED
  }

  private record Link(int from, int to) {}

  private record Envelope(long attempt, ChannelMessage message) {}

  final List<List<Object>> file = new ArrayList<>();
  final ModelStore store;

  private final Random random;
  private final Mistake mistake;
  private final Map<Link, Deque<Envelope>> network = new LinkedHashMap<>();
  private final List<Worker> workers = new ArrayList<>();
  private final Map<Integer, Worker> byTask = new HashMap<>();
  private int[] sizes;
  private long deployment;
  private long now;
  private double trouble;
  private Work fileOwner;

  SimulatedTopology(long seed, Mistake mistake) {
    random = new Random(seed);
    this.mistake = mistake;
    store = new ModelStore(random);
    store.appliesPartsAtOnce = mistake == Mistake.PARTS_TAKE_EFFECT_ALONE;
    deploy();
  }

  /** Runs with trouble and then without. Returns whether all work was done and is in the store. */
  boolean run(int troubledSteps) {
    trouble = 0.0002 * random.nextInt(1, 12);
    for (int step = 0; step < troubledSteps + 30_000; step++) {
      trouble = step < troubledSteps ? trouble : 0;
      store.failureRate = 20 * trouble;
      step();
      if (step > troubledSteps && isDone()) {
        return true;
      }
    }
    return false;
  }

  private boolean isDone() {
    return store.table("source", StateStore.Table.POSITIONS).values().stream()
                .mapToInt(Integer::parseInt)
                .sum()
            == RECORDS
        && COMPONENTS.stream()
            .allMatch(name -> store.table(name, StateStore.Table.INPUTS).isEmpty())
        && String.valueOf(file.size())
            .equals(store.table("sink", StateStore.Table.POSITIONS).get("length"));
  }

  private void deploy() {
    deployment++;
    sizes = new int[] {2, random.nextInt(1, 4), random.nextInt(1, 4), 1};
    byTask.clear();
    for (int stage = 0; stage < sizes.length; stage++) {
      for (int index = 0; index < sizes[stage]; index++) {
        new Worker(stage, index).launch();
      }
    }
  }

  private void step() {
    now += STEP_NANOS;
    Worker any = workers.get(random.nextInt(workers.size()));
    if (happens() && byTask.get(any.id()) == any) {
      // The old task may live on for a while, as in a worker that is cut off.
      new Worker(any.stage, any.index).launch();
    }
    if (happens() && random.nextInt(4) == 0) {
      deploy();
    }
    if (IntStream.range(0, 2).anyMatch(chance -> happens())) {
      store.backUp();
    }
    if (happens()) {
      store.goBack();
    }
    workers.removeIf(worker -> byTask.get(worker.id()) != worker && random.nextInt(20) == 0);
    List.copyOf(workers).forEach(Worker::step);
    network.forEach(this::deliver);
  }

  private boolean happens() {
    return random.nextDouble() < trouble;
  }

  private void deliver(Link link, Deque<Envelope> queue) {
    while (!queue.isEmpty() && random.nextInt(3) > 0) {
      Envelope envelope = queue.remove();
      Worker to = byTask.get(link.to());
      if (to == null || to.work == null || to.work.attempt.id != envelope.attempt()) {
        continue;
      }
      if (envelope.message() instanceof ChannelMessage.Batch batch) {
        to.work.receiver.hear(link.from(), batch);
      } else {
        to.work.sender.hear(link.from(), envelope.message());
      }
    }
  }

  private static List<Integer> tasks(int stage, int[] sizes) {
    return stage < 0 || stage == sizes.length
        ? List.of()
        : IntStream.range(0, sizes[stage]).mapToObj(index -> 10 * stage + index + 1).toList();
  }

  private static Route routeTo(int stage, int[] sizes) {
    return stage == 2
        ? new Route.ByKey(tasks(stage, sizes), List.of(0))
        : new Route.Shuffle(tasks(stage, sizes));
  }

  /** One life of a task's process. */
  private final class Worker implements Checkpointer.Task {
    final int stage;
    final int index;
    final int[] layout = sizes;
    final Checkpointer checkpointer;
    Work work;

    Worker(int stage, int index) {
      this.stage = stage;
      this.index = index;
      int team = IntStream.of(layout).sum();
      checkpointer =
          new Checkpointer(
              store.open(deployment, team, COMPONENTS.get(stage), index), this, () -> {});
    }

    void launch() {
      workers.add(this);
      byTask.put(id(), this);
    }

    int id() {
      return tasks(stage, layout).get(index);
    }

    void step() {
      try {
        if (random.nextInt(3) == 0) {
          checkpointer.step();
        }
      } catch (IOException away) {
        // The step is taken again.
      }
      if (work != null && random.nextBoolean()) {
        work.turn();
      }
    }

    @Override
    public boolean owns(String key) {
      return ((Route.ByKey) routeTo(2, layout)).indexOf(List.of(Long.valueOf(key))) == index;
    }

    @Override
    public void start(Attempt attempt) {
      work = new Work(this, attempt);
    }

    @Override
    public void abandon() {
      work = null;
    }

    @Override
    public void wake() {}

    @Override
    public void stop(Fault why) {
      assertThat(byTask.get(id())).as(why.getMessage()).isNotSameAs(this);
    }
  }

  /** What a task does in one attempt. */
  private final class Work implements Barriers.Contents {
    final Worker worker;
    final Attempt attempt;
    final Sender sender;
    final Receiver receiver;
    final Barriers barriers;
    final List<Element> held = new ArrayList<>();
    final Map<String, String> counts;
    final Map<Integer, ChannelMessage.Barrier> lateBarriers = new HashMap<>();
    Map<String, String> changes = new HashMap<>();
    int position;

    Work(Worker worker, Attempt attempt) {
      this.worker = worker;
      this.attempt = attempt;
      int stage = worker.stage;
      List<Integer> upstream = tasks(stage - 1, worker.layout);
      List<Integer> downstream = tasks(stage + 1, worker.layout);
      var input = new InputStreamInfo(0, COMPONENTS.get(Math.max(0, stage - 1)), STREAM);
      List<Route> routes =
          downstream.isEmpty() ? List.of() : List.of(routeTo(stage + 1, worker.layout));
      sender = new Sender(Map.of("s", routes), task -> 6, random);
      sender.makeStrict();
      receiver = new Receiver("bolt", (task, stream) -> input, 3, false, 1 << 20, fault -> {});
      receiver.makeStrict((element, cause) -> {});
      var inputs =
          new StoredInputs(
              attempt.id,
              worker.index,
              worker.layout[stage],
              List.of(
                  new StoredInputs.Subscription(input, upstream, routeTo(stage, worker.layout))));
      try {
        inputs.restore(attempt.take(StateStore.Table.INPUTS), Schema.EMPTY, receiver);
      } catch (ValueException e) {
        throw new AssertionError(e);
      }
      barriers = new Barriers(attempt, sender, receiver, inputs, upstream.size(), INTERVAL_NANOS);
      counts = attempt.take(StateStore.Table.ENTRIES);
      position =
          Integer.parseInt(
              attempt.take(StateStore.Table.POSITIONS).getOrDefault(positionKey(), "0"));
      // A newer task's lock keeps an older one from the file.
      if (stage == 3 && byTask.get(worker.id()) == worker) {
        fileOwner = this;
        file.subList(position, file.size()).clear();
      }
    }

    String positionKey() {
      return worker.stage == 0 ? "partition" + worker.index : "length";
    }

    void turn() {
      // Sources are slow, so that trouble finds records on their way.
      if (barriers.mayWork(now)
          && !sender.isFull()
          && random.nextInt(worker.stage == 0 ? 8 : 2) == 0) {
        work();
      }
      if (worker.stage == 0 && random.nextInt(100) == 0) {
        barriers.setLast(trouble > 0 && random.nextInt(4) == 0);
      }
      barriers.advance(this, now, this::send);
      sender.flush(now, this::send);
      receiver.flush(this::send);
    }

    void work() {
      if (worker.stage == 0) {
        if (position < RECORDS / 2) {
          emit(0, "record", 2L * position++ + worker.index);
        }
        return;
      }
      Element next = receiver.poll(now);
      if (next != null) {
        held.add(next);
      }
      while (!held.isEmpty() && random.nextInt(3) == 0) {
        Element element = held.remove(random.nextInt(held.size()));
        if (element.failures() == 0 && random.nextInt(20) == 0) {
          receiver.fail(element, "boom", now);
        } else {
          handle(element.tuple().values());
          receiver.ack(element);
        }
      }
      if (!counts.isEmpty() && random.nextInt(30) == 0) {
        String key = counts.keySet().iterator().next();
        emit(Long.parseLong(key), "count", Long.parseLong(counts.remove(key)));
        changes.put(key, null);
      }
    }

    void handle(List<Object> values) {
      if (worker.stage == 1) {
        emit(random.nextInt(5), "record", (Long) values.get(2));
      } else if (worker.stage == 2) {
        String key = values.get(0).toString();
        counts.merge(key, "1", (count, one) -> String.valueOf(Long.parseLong(count) + 1));
        changes.put(key, counts.get(key));
        emit((Long) values.get(0), "record", (Long) values.get(2));
      } else {
        position++;
        if (fileOwner == this) {
          file.add(values);
        }
      }
    }

    void emit(long key, String what, long number) {
      sender.emit("s", List.of(key, what, number), 1, null, 0);
    }

    @Override
    public boolean isDrained() {
      return random.nextInt(4) == 0;
    }

    @Override
    public Barriers.Cut cut() {
      if (random.nextInt(5) == 0 || (worker.stage == 3 && fileOwner != this)) {
        return null;
      }
      List<Element> unfinished =
          mistake == Mistake.HELD_INPUTS_ARE_LEFT_OUT ? List.of() : List.copyOf(held);
      if (worker.stage % 3 == 0) {
        return new Barriers.Cut(
            Map.of(StateStore.Table.POSITIONS, Map.of(positionKey(), "" + position)), unfinished);
      }
      Barriers.Cut cut = new Barriers.Cut(Map.of(StateStore.Table.ENTRIES, changes), unfinished);
      changes = new HashMap<>();
      return cut;
    }

    void send(int to, ChannelMessage message) {
      boolean dropped = happens();
      ChannelMessage sent = dropped ? null : message;
      if (message instanceof ChannelMessage.Batch batch && batch.sequence() > 0) {
        if (mistake == Mistake.GAPS_GO_UNNOTICED && dropped) {
          sent =
              new ChannelMessage.Batch(
                  batch.generation(),
                  batch.sequence(),
                  List.of(),
                  batch.watermark(),
                  batch.barrier());
        } else if (mistake == Mistake.BARRIERS_COME_A_BATCH_LATE && !dropped) {
          var late =
              requireNonNullElse(
                  lateBarriers.put(to, batch.barrier()), ChannelMessage.Barrier.NONE);
          sent =
              new ChannelMessage.Batch(
                  batch.generation(), batch.sequence(), batch.runs(), batch.watermark(), late);
        }
      }
      if (sent != null) {
        network
            .computeIfAbsent(new Link(worker.id(), to), link -> new ArrayDeque<>())
            .add(new Envelope(attempt.id, sent));
      }
    }
  }
}
