package dev.conch.storm.internal.child;

import dev.conch.connector.Fault;
import dev.conch.connector.TableSource;
import dev.conch.process.Launch;
import dev.conch.storm.internal.conversation.BoltConversation;
import dev.conch.storm.internal.conversation.BoltOutput;
import dev.conch.storm.internal.conversation.ConversationSettings;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.storm.internal.conversation.Input;
import dev.conch.storm.internal.conversation.Script;
import dev.conch.storm.internal.conversation.SpoutConversation;
import dev.conch.storm.internal.conversation.SpoutConversation.Outgoing;
import dev.conch.storm.internal.conversation.Word;
import dev.conch.streams.Schema;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.Limits;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** A supervisor with a real child, and a task that writes down what comes of it. */
final class Supervised implements Supervisor.Task, BoltOutput, AutoCloseable {
  enum Role {
    BOLT,
    SPOUT
  }

  final Queue<Object> emitted = new ConcurrentLinkedQueue<>();
  final Queue<String> acked = new ConcurrentLinkedQueue<>();
  final Queue<String> failed = new ConcurrentLinkedQueue<>();
  final Queue<String> logs = new ConcurrentLinkedQueue<>();
  final List<Long> pids = new CopyOnWriteArrayList<>();
  final List<Fault> faults = new CopyOnWriteArrayList<>();
  final Path pidDir;
  volatile Runnable onEmit = () -> {};

  private final Supervisor supervisor;
  private final Queue<LongConsumer> inbox = new ConcurrentLinkedQueue<>();
  private BoltConversation bolt;
  private SpoutConversation spout;

  /** Runs faulty.py, which may make no progress for this long. */
  static Supervised faulty(Path folder, Role role, Form form, String fault, int timeoutSecs)
      throws IOException {
    String script = Path.of("src/test/components/faulty.py").toAbsolutePath().toString();
    return new Supervised(
        folder,
        role,
        List.of("python3", script, form.name().toLowerCase(Locale.ROOT), fault),
        60,
        timeoutSecs);
  }

  Supervised(Path folder, Role role, List<String> command, int startTimeoutSecs, int timeoutSecs)
      throws IOException {
    this(folder, role, command, startTimeoutSecs, timeoutSecs, Map.of());
  }

  Supervised(
      Path folder,
      Role role,
      List<String> command,
      int startTimeoutSecs,
      int timeoutSecs,
      Map<String, TableSource> tables)
      throws IOException {
    pidDir = Files.createDirectories(folder.resolve("pids"));
    List<InputStreamInfo> inputs =
        role == Role.BOLT ? List.of(Script.UPSTREAM, Script.TICKS) : List.of();
    var handshake =
        new ToChild.Handshake(
            Map.of(),
            pidDir.toString(),
            Map.of(),
            new Offer(true, Limits.DEFAULT, inputs, List.of(Script.WORDS), Schema.EMPTY));
    var settings =
        new ConversationSettings(
            Framing.JSON,
            0,
            ConversationSettings.Batching.NONE,
            1000,
            Long.MAX_VALUE,
            1000,
            startTimeoutSecs * Script.SECOND,
            timeoutSecs * Script.SECOND,
            Script.SECOND,
            0,
            0,
            64 << 20,
            true);
    supervisor =
        new Supervisor(
            "component 'c', task 7",
            new Launch(command, folder, Map.of()),
            handshake,
            Framing.JSON,
            this);
    if (role == Role.BOLT) {
      bolt = new BoltConversation(handshake, settings, null, (stream, task) -> {});
    } else {
      spout = new SpoutConversation(handshake, settings);
      spout.setActive(true);
    }
    supervisor.supply(tables);
    supervisor.start(role == Role.BOLT ? bolt : spout);
  }

  void offer(String... words) {
    inbox.add(now -> Stream.of(words).forEach(word -> bolt.offer(Word.of(word))));
    supervisor.wake();
  }

  List<Long> grandchildren() {
    return logs.stream()
        .filter(line -> line.startsWith("grandchild "))
        .map(line -> Long.valueOf(line.substring(11)))
        .toList();
  }

  @Override
  public void carryOut(Effect effect) {
    if (effect instanceof Effect.Deliver delivery) {
      deliver(delivery.emits());
    } else {
      carryOut(effect, bolt);
    }
  }

  private void deliver(List<Outgoing> emits) {
    emits.forEach(outgoing -> emitted.add(outgoing.emit().values().get(0)));
    inbox.add(now -> spout.delivered(emits.size(), now));
  }

  @Override
  public void beforeTurn(long now) {
    for (LongConsumer event = inbox.poll(); event != null; event = inbox.poll()) {
      event.accept(now);
    }
  }

  @Override
  public boolean afterTurn() {
    return !inbox.isEmpty();
  }

  @Override
  public void childStarted(long pid, boolean replacement) {
    pids.add(pid);
  }

  @Override
  public void fault(Fault fault) {
    faults.add(fault);
  }

  @Override
  public void log(FromChild.Log line) {
    logs.add(line.text());
  }

  @Override
  public void metric(FromChild.Metric metric) {}

  @Override
  public void measured(int tuples, long roundTripNanos) {}

  @Override
  public List<Integer> emit(Effect.Output output) {
    onEmit.run();
    emitted.add(output.emit().values().get(0));
    return List.of();
  }

  @Override
  public void ack(Input input) {
    acked.add(input.toString());
  }

  @Override
  public void fail(Input input, String error) {
    failed.add(input.toString());
  }

  @Override
  public void resetTimeout(Input input) {}

  @Override
  public void close() {
    supervisor.close();
  }
}
