package dev.conch.component;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Limits;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ProcessTest {
  static final class Chatty extends Bolt<Host.Text> {
    Chatty() {
      super(Host.Text.class);
      System.out.println("constructed");
    }

    @Override
    protected void process(Host.Text input) {
      System.out.println("sj\u00f8");
      System.out.print("unfinished");
    }

    public static void main(String[] args) {
      new Chatty().run();
    }
  }

  @Test
  void printsBecomeLogLinesAndTheProcessEndsWithItsInput(@TempDir Path pids) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            Chatty.class.getName());
    builder.environment().put("CONCH_FRAMING", "protobuf");
    Process child = builder.start();
    try {
      ByteArrayOutputStream sent = new ByteArrayOutputStream();
      Offer offer = new Offer(true, Limits.DEFAULT, List.of(Host.LINES), List.of(), Host.SCHEMA);
      Stream.of(
              new ToChild.Handshake(Map.of(), pids.toString(), Map.of(), offer),
              new ToChild.Batch(1, List.of(new InputTuple(Host.LINES, 2, List.of("a")))))
          .forEach(message -> Framing.PROTOBUF.encoder().encode(message, Form.BATCHED, sent));
      try (OutputStream stdin = child.getOutputStream()) {
        sent.writeTo(stdin);
      }

      assertThat(child.waitFor()).isZero();
      byte[] output = child.getInputStream().readAllBytes();
      List<FromChild> messages = new ArrayList<>();
      Framing.PROTOBUF.decoder(Limits.DEFAULT).feed(output, output.length, messages::add);
      assertThat(messages)
          .filteredOn(message -> !(message instanceof FromChild.Reply))
          .containsExactly(
              new FromChild.Pid(child.pid(), Form.BATCHED),
              new FromChild.Log(2, "constructed"),
              new FromChild.Log(2, "sj\u00f8"),
              new FromChild.Log(2, "unfinished"));
      assertThat(pids.resolve(Long.toString(child.pid()))).exists();
    } finally {
      child.destroyForcibly();
    }
  }
}
