package dev.conch.component;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.records.DisplayName;
import dev.conch.streams.records.RecordSchema;
import dev.conch.wire.Decoder;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Limits;
import dev.conch.wire.Offer;
import dev.conch.wire.Table;
import dev.conch.wire.ToChild;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays the host to a component over pipes, with the host's real codecs. */
final class InMemoryHost implements AutoCloseable {
  sealed interface Text {
    record Line(String text) implements Text {}

    record Word(String word) implements Text {}

    @SuppressWarnings("ArrayRecordComponent")
    record Blob(byte[] data) implements Text {}

    @DisplayName("__tick")
    record Tick() implements Text {}
  }

  record Wire(Framing framing, Form form) {}

  static final Schema SCHEMA = RecordSchema.of(Text.class).schema();
  static final InputStreamInfo LINES =
      new InputStreamInfo(0, "lines", SCHEMA.streams().get("Line"));
  static final InputStreamInfo TICKS = InputStreamInfo.ticks(1, SCHEMA);
  static final InputStreamInfo TIMERS =
      new Offer(true, Limits.DEFAULT, List.of(LINES, TICKS), List.of(), SCHEMA)
          .withState(List.of(Type.Scalar.STRING))
          .withTimers()
          .timers()
          .orElseThrow();
  static final int MAX_FRAME_BYTES = 4000;

  final List<Emit> emits = new ArrayList<>();
  final List<Long> acks = new ArrayList<>();
  final List<Long> fails = new ArrayList<>();
  final List<String> errors = new ArrayList<>();
  final List<FromChild> others = new ArrayList<>();
  final List<FromChild.Reply> replies = new ArrayList<>();
  final List<List<Long>> retries = new ArrayList<>();
  int concurrency;
  int worked;
  int syncs;
  boolean finished;

  private final Wire wire;
  private final OutputStream toChild;
  private final InputStream fromChild;
  private final Decoder decoder;
  private final Path pidDir = Files.createTempDirectory("pids");
  private final CompletableFuture<Integer> status = new CompletableFuture<>();

  static Stream<Wire> wires() {
    return Stream.of(Framing.values())
        .flatMap(framing -> Stream.of(Form.values()).map(form -> new Wire(framing, form)));
  }

  static Stream<Wire> offering() {
    return wires().filter(wire -> wire.form() != Form.CLASSIC);
  }

  InMemoryHost(Wire wire, Component<?> component) throws Exception {
    this(
        wire,
        component,
        component instanceof Bolt ? List.of(LINES, TICKS) : List.of(),
        List.of(SCHEMA.streams().get("Word"), SCHEMA.streams().get("Blob")),
        SCHEMA);
  }

  InMemoryHost(
      Wire wire,
      Component<?> component,
      List<InputStreamInfo> inputs,
      List<StreamSchema> outputs,
      Schema schema)
      throws Exception {
    this(wire, component, inputs, outputs, schema, Map.of());
  }

  InMemoryHost(
      Wire wire,
      Component<?> component,
      List<InputStreamInfo> inputs,
      List<StreamSchema> outputs,
      Schema schema,
      Map<String, Table> tables)
      throws Exception {
    this(wire, component, inputs, outputs, schema, tables, null, Map.of("greeting", "hi"), false);
  }

  static InMemoryHost offeringUnits(Framing framing, Bolt<?> bolt) throws Exception {
    return new InMemoryHost(
        new Wire(framing, Form.BATCHED),
        bolt,
        List.of(LINES, TICKS),
        List.of(SCHEMA.streams().get("Word"), SCHEMA.streams().get("Blob")),
        SCHEMA,
        Map.of(),
        null,
        Map.of(),
        true);
  }

  static InMemoryHost offeringTimers(Bolt<?> bolt) throws Exception {
    return new InMemoryHost(
        Framing.JSON, bolt, List.of(Type.Scalar.STRING), List.of(LINES, TIMERS));
  }

  /** A host that offers state with a key of these columns. */
  InMemoryHost(Framing framing, Component<?> component, List<Type> key) throws Exception {
    this(framing, component, key, component instanceof Bolt ? List.of(LINES, TICKS) : List.of());
  }

  private InMemoryHost(
      Framing framing, Component<?> component, List<Type> key, List<InputStreamInfo> inputs)
      throws Exception {
    this(
        new Wire(framing, Form.BATCHED),
        component,
        inputs,
        List.of(SCHEMA.streams().get("Word")),
        SCHEMA,
        Map.of(),
        key,
        Map.of(),
        false);
  }

  /** The same with other outputs, a stream Direct to which task 5 subscribes, and settings. */
  InMemoryHost(Framing framing, Bolt<?> bolt, List<StreamSchema> outputs, Map<String, ?> conf)
      throws Exception {
    this(
        new Wire(framing, Form.BATCHED),
        bolt,
        List.of(LINES, TICKS),
        outputs,
        SCHEMA,
        Map.of(),
        List.of(),
        conf,
        false);
  }

  private InMemoryHost(
      Wire wire,
      Component<?> component,
      List<InputStreamInfo> inputs,
      List<StreamSchema> outputs,
      Schema schema,
      Map<String, Table> tables,
      List<Type> key,
      Map<String, ?> conf,
      boolean units)
      throws Exception {
    this.wire = wire;
    Pipe down = Pipe.open();
    Pipe up = Pipe.open();
    toChild = Channels.newOutputStream(down.sink());
    fromChild = Channels.newInputStream(up.source());
    Limits limits = new Limits(MAX_FRAME_BYTES, 20);
    decoder = wire.framing().decoder(wire.form() == Form.CLASSIC ? Limits.DEFAULT : limits);
    new Thread(
            () -> {
              try (InputStream in = Channels.newInputStream(down.source());
                  OutputStream out = Channels.newOutputStream(up.sink())) {
                status.complete(component.run(in, out, wire.framing()));
              } catch (Throwable e) {
                status.completeExceptionally(e);
              }
            })
        .start();
    Map<String, ?> context =
        Map.of(
            "taskid",
            3,
            "task->component",
            Map.of("5", "near", "6", "far"),
            "stream->target->grouping",
            Map.of("Direct", Map.of("near", Map.of("type", "DIRECT"))),
            "source->stream->grouping",
            key == null || key.isEmpty()
                ? Map.of()
                : Map.of(
                    "lines", Map.of("Line", Map.of("type", "FIELDS", "fields", List.of("text")))),
            "source->stream->fields",
            inputs.stream()
                .limit(1)
                .collect(
                    Collectors.toMap(
                        InputStreamInfo::component,
                        source ->
                            Map.of(source.stream().wireName(), source.stream().columnNames()))),
            "stream->outputfields",
            outputs.stream()
                .collect(Collectors.toMap(StreamSchema::wireName, StreamSchema::columnNames)));
    send(
        new ToChild.Handshake(
            conf,
            pidDir.toString(),
            context,
            wire.form() == Form.CLASSIC
                ? Offer.NONE
                : new Offer(
                    wire.form() == Form.BATCHED,
                    limits,
                    inputs,
                    outputs,
                    schema,
                    tables,
                    key,
                    units)));
    until(() -> !others.isEmpty());
    concurrency = ((FromChild.Pid) others.get(0)).concurrency();
    assertThat(others.remove(0))
        .isEqualTo(
            new FromChild.Pid(
                ProcessHandle.current().pid(),
                wire.form(),
                key != null,
                concurrency,
                wire.framing() == Framing.JSON && wire.form() != Form.CLASSIC));
    Files.delete(pidDir.resolve(Long.toString(ProcessHandle.current().pid())));
  }

  void send(ToChild message) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    wire.framing().encoder().encode(message, wire.form(), bytes);
    write(bytes.toByteArray());
  }

  void write(byte[] bytes) throws IOException {
    toChild.write(bytes);
  }

  void lines(long firstId, String... lines) throws IOException {
    send(
        new ToChild.Batch(
            firstId,
            Stream.of(lines).map(line -> new InputTuple(LINES, 2, List.of(line))).toList()));
  }

  void timer(long id, String key) throws IOException {
    send(new ToChild.Batch(id, List.of(new InputTuple(TIMERS, -1, List.of(key, Instant.EPOCH)))));
  }

  void tick() throws IOException {
    send(new ToChild.Batch(-1, List.of(new InputTuple(TICKS, -1, List.of(1)))));
  }

  /** Returns once a bolt has answered all that was sent. */
  void sync() throws Exception {
    int before = syncs;
    send(new ToChild.Heartbeat(-9));
    until(() -> syncs > before);
  }

  /** Returns once a spout has ended the command. */
  void command(ToChild command) throws Exception {
    int before = syncs + worked;
    send(command);
    until(() -> syncs + worked > before);
  }

  void until(BooleanSupplier done) throws Exception {
    byte[] buffer = new byte[8192];
    while (!done.getAsBoolean()) {
      int length = fromChild.read(buffer);
      assertThat(length).as("the component stopped, with the errors %s", errors).isPositive();
      decoder.feed(buffer, length, this::receive);
    }
  }

  void endInput() throws IOException {
    toChild.close();
  }

  int status() throws Exception {
    return status.get();
  }

  List<Object> firstValues() {
    return emits.stream()
        .filter(emit -> emit.refusal() == null)
        .map(emit -> emit.values().get(0))
        .toList();
  }

  private void receive(FromChild message) {
    if (message instanceof FromChild.Reply reply) {
      replies.add(reply);
      emits.addAll(reply.emits());
      reply.acks().forEach(acks::add);
      reply.fails().forEach(fails::add);
      worked += reply.worked();
      finished |= reply.finished();
    } else if (message instanceof FromChild.Sync) {
      syncs++;
    } else if (message instanceof FromChild.ErrorReport error) {
      errors.add(error.text());
      if (error.retry() != null) {
        assertThat(fails).as("fails before the error").noneMatch(error.retry()::contains);
        retries.add(error.retry());
      }
    } else {
      others.add(message);
    }
  }

  @Override
  public void close() throws IOException {
    toChild.close();
    status.join();
    fromChild.close();
    Files.delete(pidDir);
  }
}
