package dev.conch.component;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Limits;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
@Tag("slow")
class ProcessTest {
  static final class Chatty extends Bolt<InMemoryHost.Text> {
    Chatty() {
      super(InMemoryHost.Text.class);
      System.out.println("constructed");
    }

    @Override
    protected void process(InMemoryHost.Text input) {
      System.out.println("sj\u00f8");
      System.out.print("unfinished");
    }

    public static void main(String[] args) {
      new Chatty().run();
    }
  }

  /** Leaves work behind on threads of every kind, some of which never end. */
  static final class Busy extends Bolt<InMemoryHost.Text> {
    private final ExecutorService pool = Executors.newSingleThreadExecutor();
    private final CountDownLatch closed = new CountDownLatch(1);

    Busy() {
      super(InMemoryHost.Text.class);
    }

    @Override
    protected void initialize(Map<String, ?> conf, Map<String, ?> context) {
      var unused =
          Executors.newScheduledThreadPool(1).scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);
      new Timer();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> emitLate("hook", 0)));
    }

    @Override
    protected void process(InMemoryHost.Text input) {
      pool.execute(() -> emitLate("pool", 1500));
      new Thread(() -> emitLate("thread", 1500)).start();
    }

    private void emitLate(String word, long millis) {
      try {
        closed.await();
        Thread.sleep(millis);
        emit(new InMemoryHost.Text.Word(word), anchors());
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    protected void close() {
      closed.countDown();
    }

    public static void main(String[] args) {
      new Busy().run();
    }
  }

  /** Starts a copy of itself, which only prints. */
  static final class Parent extends Bolt<Void> {
    @Override
    protected void processTuple(Tuple tuple) throws Exception {
      try (InputStream printed = java(Parent.class, "helper").start().getInputStream()) {
        log(new String(printed.readAllBytes(), UTF_8));
      }
    }

    public static void main(String[] args) {
      if (args.length == 0) {
        new Parent().run();
      }
      System.out.print("from the helper");
    }
  }

  /** Waits in a call that no interrupt ends, and that its close() does not end either. */
  static final class Listening extends Spout<Void> {
    @Override
    protected void nextTuple() throws IOException {
      try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        server.accept().close();
      }
    }

    @Override
    protected void close() {
      log("closed");
    }

    public static void main(String[] args) {
      new Listening().run();
    }
  }

  @TempDir Path pids;

  @Test
  void aSpoutThatIgnoresTheInterruptIsClosedAllTheSame() throws Exception {
    assertThat(run(Listening.class)).containsExactly(new FromChild.Log(2, "closed"));
  }

  @Test
  void printsBecomeLogLinesAndTheProcessEndsWithItsInput() throws Exception {
    assertThat(run(Chatty.class))
        .filteredOn(message -> !(message instanceof FromChild.Reply))
        .containsExactly(
            new FromChild.Log(2, "constructed"),
            new FromChild.Log(2, "sj\u00f8"),
            new FromChild.Log(2, "unfinished"));
  }

  @Test
  void workThatIsUnderWayFinishesAndIdleThreadsDoNotHoldTheExit() throws Exception {
    List<FromChild> messages = run(Busy.class);
    assertThat(messages)
        .filteredOn(FromChild.Reply.class::isInstance)
        .flatMap(reply -> ((FromChild.Reply) reply).emits())
        .map(emit -> emit.values().get(0))
        .containsExactlyInAnyOrder("pool", "thread", "hook");
    assertThat(messages).anyMatch(message -> message.toString().contains("is not awaited"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aSubprocessThatLoadsAComponentKeepsItsOutput() throws Exception {
    assertThat(run(Parent.class)).contains(new FromChild.Log(2, "from the helper"));
  }

  private static ProcessBuilder java(Class<?> main, String... args) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    builder.command().addAll(List.of(args));
    return builder;
  }

  /**
   * What a child says after its pid, when it gets one tuple or request and then the end of its
   * input.
   */
  private List<FromChild> run(Class<?> main) throws Exception {
    ProcessBuilder builder = java(main);
    builder.environment().put("CONCH_FRAMING", "protobuf");
    Process child = builder.start();
    try {
      ByteArrayOutputStream sent = new ByteArrayOutputStream();
      boolean spout = Spout.class.isAssignableFrom(main);
      Offer offer =
          new Offer(
              true,
              Limits.DEFAULT,
              spout ? List.of() : List.of(InMemoryHost.LINES),
              List.of(),
              InMemoryHost.SCHEMA);
      Stream.of(
              new ToChild.Handshake(Map.of(), pids.toString(), Map.of(), offer),
              spout
                  ? new ToChild.Request(1, List.of(), List.of())
                  : new ToChild.Batch(
                      1, List.of(new InputTuple(InMemoryHost.LINES, 2, List.of("a")))))
          .forEach(message -> Framing.PROTOBUF.encoder().encode(message, Form.BATCHED, sent));
      try (OutputStream stdin = child.getOutputStream()) {
        sent.writeTo(stdin);
      }

      assertThat(child.waitFor()).isZero();
      byte[] output = child.getInputStream().readAllBytes();
      List<FromChild> messages = new ArrayList<>();
      Framing.PROTOBUF.decoder(Limits.DEFAULT).feed(output, output.length, messages::add);
      assertThat(messages.remove(0)).isEqualTo(new FromChild.Pid(child.pid(), Form.BATCHED));
      assertThat(pids.resolve(Long.toString(child.pid()))).exists();
      return messages;
    } finally {
      child.destroyForcibly();
    }
  }
}
