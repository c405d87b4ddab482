package dev.conch.cli.decode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.Conch;
import dev.conch.cli.ConchProcess;
import dev.conch.cli.ConchProcess.Result;
import dev.conch.streams.Schema;
import dev.conch.wire.ChildCodec;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.Ids;
import dev.conch.wire.Limits;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class DecodeCommandTest {
  private static final String PID = "{\"pid\": 7}\nend\n";

  @TempDir Path folder;

  @Test
  void aRecordedRunShowsTheCrashAndTheChildThatFollowed() throws Exception {
    Files.writeString(folder.resolve("in.txt"), "tide\n");
    Files.writeString(
        folder.resolve("once.py"),
        """
        import os
        from conch import Bolt
        class Once(Bolt):
            def process(self, tup):
                if not os.path.exists("crashed"):
                    open("crashed", "w").close()
                    os.write(2, b"last \\x1b[2J words")
                    os._exit(3)
                self.emit([tup.values[0].upper()])
        Once().run()
        """);
    Files.writeString(
        folder.resolve("topology.yaml"),
        """
        name: crash
        config: {db.password: in-the-settings}
        components:
          lines: {read: {path: in.txt, format: lines}, outputs: {default: [text]}}
          once: {command: [python3, once.py], inputs: [from: lines], outputs: {default: [text]},
            env: {TOKEN: in-the-environment}}
        """);
    Result run = ConchProcess.run(folder, "run", "topology.yaml", "--record", "rec");
    assertThat(folder.resolve("rec")).as(run.err()).isDirectory();
    List<Path> files;
    try (Stream<Path> listed = Files.list(folder.resolve("rec"))) {
      files = listed.sorted().toList();
    }

    assertThat(files)
        .map(file -> file.getFileName().toString().replaceFirst("\\d+", "N"))
        .containsExactly("once-N-0.rec", "once-N-1.rec");
    assertThat(Files.readString(files.get(0), ISO_8859_1)).doesNotContain("in-the-environment");
    Result crashed = decode(files.get(0));
    assertThat(crashed.status()).as(crashed.err()).isZero();
    assertThat(crashed.out())
        .containsSubsequence(
            "once.py",
            "handshake",
            "child  pid",
            "[\"tide\"]",
            "stderr last \\x1b[2J words",
            "the child exited with status 3")
        .doesNotContain("in-the-settings");
    assertThat(decode(files.get(1), "--settings").out())
        .containsSubsequence(
            "in-the-settings", "[\"TIDE\"]", "child  ack", "was stopped by the host");
  }

  @ParameterizedTest
  @EnumSource(Framing.class)
  void rawBytesAreRecognisedByTheirFirstMessage(Framing framing) throws IOException {
    assertThat(decode(fromHost(framing)))
        .isEqualTo(new Result(0, "host   handshake, with no offer\nhost   activate\n", ""));
    assertThat(decode(fromChild(framing)).out())
        .isEqualTo("child  pid 7, classic\nchild  log warn: a\\x1b\nchild    b\nchild  ack 5\n");
  }

  @ParameterizedTest
  @EnumSource(Framing.class)
  void stateIsShownAKeyALine(Framing framing) throws IOException {
    String text = "{\"keys\":[\"tide\"],\"values\":[[3]],\"removed\":[7]}";
    Offer offer =
        new Offer(true, Limits.DEFAULT, List.of(), List.of(), Schema.EMPTY).withState(List.of());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (ToChild message :
        List.of(
            new ToChild.Handshake(Map.of(), "pids", Map.of(), offer),
            new ToChild.State(text),
            new ToChild.State("[]"))) {
      framing.encoder().encode(message, Form.BATCHED, out);
    }
    assertThat(decode(out.toByteArray()).out())
        .containsSubsequence("state by any key", "restore \"tide\": [3]\n", "broken state: ");

    out.reset();
    ChildCodec codec = ChildCodec.of(framing);
    codec.encode(new FromChild.Pid(7, Form.BATCHED, true, 200), Form.BATCHED, out);
    codec.encode(new FromChild.ErrorReport("down", List.of(4L, 6L)), Form.BATCHED, out);
    codec.encode(
        new FromChild.Reply(List.of(), Ids.NONE, Ids.NONE, 1, false, text, Ids.of(5), true),
        Form.BATCHED,
        out);
    assertThat(decode(out.toByteArray()).out().replace("child  ", "").lines())
        .containsExactly(
            "pid 7, batched, keeps state, concurrency 200",
            "error, retry [4, 6]: down",
            "set \"tide\": [3]",
            "remove 7",
            "applied 5",
            "worked 1",
            "commit");
  }

  @Test
  void bytesFromTheMiddleNeedTheOptions() throws IOException {
    byte[] bytes = "{\"command\": \"sync\"}\nend\n".getBytes(UTF_8);

    assertThat(decode(bytes).status()).isEqualTo(2);
    assertThat(decode(bytes).err()).contains("--framing", "--from");
    assertThat(decode(bytes, "--framing=json", "--from=child").out()).isEqualTo("child  sync\n");
    assertThat(decode(folder.resolve("missing")).status()).isEqualTo(2);
  }

  @Test
  void theBadByteIsCountedInBytesAcrossReads() throws IOException {
    String good = PID + "{\"command\": \"sync\"}\nend\n".repeat(5000) + "{\"msg\": \"é😀\" ";
    Result result = decode((good + "? 1}\nend\n").getBytes(UTF_8));

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out().lines()).hasSize(5001);
    assertThat(result.err())
        .contains(
            "byte " + good.getBytes(UTF_8).length + " from the child: a message is not valid JSON");
    assertThat(marked(result)).isEqualTo("3f");
  }

  @Test
  void eachKindOfDamageIsMarked() throws IOException {
    assertThat(marked(decode((PID + "{\"msg\": \"abé\"}\nend\n").getBytes(ISO_8859_1))))
        .isEqualTo("e9");
    assertThat(marked(decode((PID + "[1]\nend\n").getBytes(UTF_8)))).isEqualTo("5b");
    assertThat(decode((PID + "{\"command\": \"sy").getBytes(UTF_8)).err())
        .contains("byte 15 from the child: the output ends within a message");

    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    printed.writeBytes(fromChild(Framing.PROTOBUF));
    printed.writeBytes("hello\n".repeat(30).getBytes(UTF_8));
    Result result = decode(printed.toByteArray());
    assertThat(result.err())
        .contains("byte " + fromChild(Framing.PROTOBUF).length + " from the child");
    assertThat(marked(result)).isEqualTo("68");
  }

  @ParameterizedTest
  @EnumSource(Framing.class)
  void anyDamageIsReadOrPointedAt(Framing framing) {
    Random random = new Random(6);
    DecodeOutput transcript = new DecodeOutput(new PrintWriter(new StringWriter()), true);
    for (int i = 0; i < 400; i++) {
      Side side = i % 2 == 0 ? Side.HOST : Side.CHILD;
      byte[] bytes = side == Side.HOST ? fromHost(framing) : fromChild(framing);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      Pipe pipe = new Pipe(side, framing, Limits.DEFAULT);
      try {
        pipe.feed(bytes, bytes.length, message -> transcript.message("", side, message));
        pipe.end(message -> transcript.message("", side, message));
      } catch (BadBytes e) {
        assertThat(e.getMessage()).startsWith("byte ").contains("^^");
      }
    }
  }

  private static byte[] fromHost(Framing framing) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Map<String, Object> context =
        Map.of("taskid", 1, "componentid", "c", "task->component", Map.of());
    framing
        .encoder()
        .encode(new ToChild.Handshake(Map.of(), "/pids", context, Offer.NONE), Form.CLASSIC, out);
    framing.encoder().encode(new ToChild.Activation(true), Form.CLASSIC, out);
    return out.toByteArray();
  }

  private static byte[] fromChild(Framing framing) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ChildCodec codec = ChildCodec.of(framing);
    codec.encode(new FromChild.Pid(7, Form.CLASSIC), Form.CLASSIC, out);
    codec.encode(new FromChild.Log(FromChild.Log.WARN, "a\u001b\nb"), Form.CLASSIC, out);
    codec.encode(FromChild.Reply.ack(5), Form.CLASSIC, out);
    return out.toByteArray();
  }

  /** The two hex digits above the mark. */
  private static String marked(Result result) {
    List<String> lines = result.err().lines().toList();
    int mark = lines.stream().map(String::strip).toList().indexOf("^^");
    assertThat(mark).as(result.err()).isPositive();
    int column = lines.get(mark).indexOf('^');
    return lines.get(mark - 1).substring(column, column + 2);
  }

  private Result decode(byte[] bytes, String... options) throws IOException {
    return decode(Files.write(folder.resolve("bytes"), bytes), options);
  }

  private static Result decode(Path file, String... options) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Conch.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(
                Stream.concat(Stream.of("decode", file.toString()), Stream.of(options))
                    .toArray(String[]::new));
    return new Result(status, out.toString(), err.toString());
  }
}
