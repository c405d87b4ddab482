package dev.conch.conformance.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.conch.conformance.host.PlainFrames.Frame;
import dev.conch.conformance.play.Exchange;
import dev.conch.conformance.suite.HostCase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One case, played to one host. The steps are those of the module's README.md. */
final class HostCaseRunner {
  private static final long POLL_MILLIS = 5;

  /** The host did not do what the case says. */
  static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1;

    Mismatch(String message) {
      super(message);
    }
  }

  private interface Attempt<T> {
    @Nullable T get() throws IOException;
  }

  /** What was sent and seen, in the order in which the steps met it. */
  final Exchange exchange;

  private final HostCase played;
  private final Duration patience;
  private final ImplicitMessages implicit;
  private final Path folder;
  private final HostedTask task;
  private final Patterns patterns = new Patterns();
  private final Map<Long, ScriptedChild> children = new LinkedHashMap<>();
  private @Nullable ScriptedChild child;
  private long offset;
  private String lastText = "";
  private boolean errorsExpected;

  HostCaseRunner(HostCase played, HostUnderTest host, Duration patience) throws IOException {
    this.played = played;
    this.patience = patience;
    this.implicit = new ImplicitMessages(played.mode().framing(), played.mode().batched());
    this.exchange = new Exchange(implicit.framing());
    this.folder = Files.createTempDirectory("conch-conform");
    ScriptedChild.install(folder);
    this.task = new HostedTask(host, played, folder);
  }

  void play() throws Mismatch, IOException, InterruptedException {
    try {
      for (HostCase.Cue step : played.script()) {
        take(step.verb(), step.argument());
      }
      requireHealthy("nothing more");
    } finally {
      clearUp();
    }
  }

  private void take(HostCase.Verb step, @Nullable Object argument)
      throws Mismatch, IOException, InterruptedException {
    String text = String.valueOf(argument);
    switch (step) {
      case START -> start();
      case GREET -> greet();
      case INPUT -> task.input(argument);
      case STORM -> storm(text);
      case RECEIVES -> receive(argument);
      case SPELLED -> spelled(text);
      case QUIET -> quiet(Long.parseLong(text));
      case SENDS -> send(patterns.fill(argument));
      case WRITES -> {
        exchange.remark("child", PlainFrames.json(text));
        child().write(text.getBytes(UTF_8));
      }
      case RUNS -> {
        exchange.remark("child", "runs: " + text);
        child().run(text);
      }
      case SEES -> see(argument);
      case REPORTS -> {
        errorsExpected = true;
        awaitLine("an error", task.collector.errors, text);
      }
      case LOGS -> awaitLine("a log line", task.collector.logs, text);
      case METRICS -> require(argument, task.metrics(), "the metrics to be ");
      case SERVES -> work(1, 0);
      case WORKS -> {
        Map<?, ?> load = (Map<?, ?>) requireNonNull(argument);
        work(count(load.get("inputs")), count(load.get("millis")));
      }
      case GONE -> await("the child's processes to end", () -> child().allGone() ? true : null);
    }
  }

  private void storm(String call) throws InterruptedException {
    exchange.remark("storm", "calls " + call);
    switch (call) {
      case "tick" -> task.tick();
      case "ack", "fail" -> task.settle(call.equals("ack"));
      case "activate", "deactivate" -> task.setActive(call.equals("activate"));
      case "stop" -> stop();
      default -> throw new IllegalArgumentException("no such call: " + call);
    }
  }

  private void start() throws Mismatch, IOException, InterruptedException {
    child = await("a new child", this::newChild);
    offset = 0;
    patterns.bind("$pid", child.pid());
  }

  private @Nullable ScriptedChild newChild() throws IOException {
    for (long pid : ScriptedChild.started(folder)) {
      if (!children.containsKey(pid)) {
        children.put(pid, new ScriptedChild(folder, pid));
        return children.get(pid);
      }
    }
    return null;
  }

  private void greet() throws Mismatch, IOException, InterruptedException {
    start();
    receive(implicit.handshake());
    send(implicit.pid(child().pid()));
    if (played.spout()) {
      receive(implicit.command("activate"));
      send(implicit.endOfCommand());
    }
  }

  /** Takes the host's next message. A heartbeat or a bare next that is in the way is answered. */
  private Object receive(@Nullable Object pattern)
      throws Mismatch, IOException, InterruptedException {
    String expected = "the child to receive ";
    Frame frame =
        await(
            expected + PlainFrames.json(pattern),
            () -> {
              Frame next = peek();
              while (next != null && !patterns.matches(pattern, next.message()) && answer(next)) {
                next = peek();
              }
              return next;
            });
    consume(frame);
    require(pattern, frame.message(), expected);
    return frame.message();
  }

  private boolean answer(Frame frame) throws IOException {
    boolean heartbeat = patterns.matches(implicit.heartbeat(), frame.message());
    if (!heartbeat && !implicit.isBareNext(frame.message())) {
      return false;
    }
    consume(frame);
    send(heartbeat ? implicit.command("sync") : implicit.endOfCommand());
    return true;
  }

  private @Nullable Frame peek() throws IOException {
    return PlainFrames.first(implicit.framing(), child().received(offset));
  }

  private void consume(Frame frame) {
    offset += frame.length();
    lastText = frame.text();
    exchange.remark("host", lastText.replace("\nend\n", ""));
  }

  private void send(@Nullable Object message) throws IOException {
    exchange.remark("child", PlainFrames.json(message));
    child().write(PlainFrames.of(implicit.framing(), message));
  }

  private void spelled(String regex) throws Mismatch {
    if (!Pattern.compile(regex, Pattern.DOTALL).matcher(lastText).matches()) {
      throw new Mismatch("expected the last message's text to match " + regex);
    }
  }

  private void quiet(long millis) throws Mismatch, IOException, InterruptedException {
    Thread.sleep(millis);
    Frame frame = peek();
    if (frame != null) {
      consume(frame);
      throw new Mismatch("expected the host to send nothing");
    }
  }

  private void see(@Nullable Object pattern) throws Mismatch, IOException, InterruptedException {
    String expected = "Storm to see ";
    Object call = await(expected + PlainFrames.json(pattern), task.collector.calls::poll);
    exchange.remark("storm", "sees " + PlainFrames.json(call));
    require(pattern, call, expected);
  }

  private void awaitLine(String what, Collection<String> lines, String part)
      throws Mismatch, IOException, InterruptedException {
    String line =
        await(
            what + " with '" + part + "'",
            () -> lines.stream().filter(each -> each.contains(part)).findAny().orElse(null));
    exchange.remark("storm", "sees " + what + ": " + line);
  }

  /** Works through new inputs in order, taking this long for each, and only then acks them. */
  private void work(int inputs, int millis) throws Mismatch, IOException, InterruptedException {
    List<Long> numbers = Stream.generate(() -> task.input("work")).limit(inputs).toList();
    List<Object> ids = new ArrayList<>();
    while (ids.size() < inputs) {
      ids.add(((Map<?, ?>) receive(Map.of("tuple", List.of("work")))).get("id"));
      Thread.sleep(millis);
      requireAlive("the child to be left to its work");
    }
    ByteArrayOutputStream acks = new ByteArrayOutputStream();
    for (Object id : ids) {
      acks.write(PlainFrames.of(implicit.framing(), Map.of("command", "ack", "id", id)));
    }
    exchange.remark("child", "acks " + PlainFrames.json(ids));
    child().write(acks.toByteArray());
    for (long number : numbers) {
      see(Map.of("ack", number));
    }
  }

  private void require(@Nullable Object pattern, Object actual, String expected) throws Mismatch {
    if (!patterns.matches(pattern, actual)) {
      throw new Mismatch(
          "expected "
              + expected
              + PlainFrames.json(pattern)
              + ", not "
              + shortened(PlainFrames.json(actual)));
    }
  }

  /** Gives up as soon as the host has died, so that only a host that hangs costs the full wait. */
  private <T> T await(String expected, Attempt<T> attempt)
      throws Mismatch, IOException, InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    for (T result = attempt.get(); ; result = attempt.get()) {
      if (result != null) {
        return result;
      }
      requireAlive(expected);
      if (System.nanoTime() > deadline) {
        requireHealthy(expected);
        throw new Mismatch("waited " + patience.toSeconds() + " s for " + expected);
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private void requireAlive(String expected) throws Mismatch {
    Throwable cause = task.collector.death();
    if (cause != null) {
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new Mismatch(
          "expected " + expected + ", but the worker would die of " + shortened(cause.toString()));
    }
  }

  private void requireHealthy(String expected) throws Mismatch {
    requireAlive(expected);
    String error = task.collector.errors.peek();
    if (error != null && !errorsExpected) {
      throw new Mismatch("expected " + expected + ", but the host reported: " + error);
    }
  }

  private void stop() throws InterruptedException {
    children.values().forEach(ScriptedChild::noteDescendants);
    task.stop();
  }

  private void clearUp() throws IOException, InterruptedException {
    stop();
    while (newChild() != null) {
      // A child that no step took up must end too.
    }
    for (ScriptedChild each : children.values()) {
      each.close();
    }
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }

  private ScriptedChild child() {
    return requireNonNull(child, "a case must start or greet a child first");
  }

  private static int count(@Nullable Object number) {
    return ((Number) requireNonNull(number)).intValue();
  }

  private static String shortened(String text) {
    String line = text.strip().replace('\n', ' ');
    return line.length() <= 200 ? line : line.substring(0, 200) + "...";
  }
}
