package dev.conch.wire;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * The child's side of one conversation: reads the host's messages and writes the child's. One
 * thread may read while another writes.
 */
public abstract sealed class ChildCodec permits JsonChildCodec, ProtobufChildCodec {
  /** The offer's limits bind the child alone, and the handshake is read before them. */
  static final Limits READ_LIMITS = new Limits(1 << 30, 1000);

  final ReceivedInputs inputs = new ReceivedInputs();
  final ClassicIds classicIds = new ClassicIds();

  ChildCodec() {}

  public static ChildCodec of(Framing framing) {
    return framing == Framing.JSON ? new JsonChildCodec() : new ProtobufChildCodec();
  }

  /**
   * Takes the host's next bytes, and hands on each message that they complete. A classic tuple is a
   * batch of one, and a classic {@code next} a request with room for one. A handshake with no offer
   * has {@link Offer#NONE}. Values are as the framing has them, for a {@code Conformer} to finish.
   */
  public abstract void feed(byte[] bytes, int length, Consumer<ToChild> messages)
      throws BrokenFrameException;

  /** The host's output has ended. Throws if it ended within a message. */
  public abstract void end() throws BrokenFrameException;

  /**
   * Appends the message, framed. Its values have passed the framing's {@link Weigher}. A classic
   * reply becomes a message for each emit, fail and ack, and has no {@code worked}.
   */
  public final void encode(FromChild message, Form form, ByteArrayOutputStream out) {
    try {
      if (!(message instanceof FromChild.Reply reply)) {
        writePlain(message, out);
      } else if (form == Form.BATCHED) {
        batched(reply, out);
      } else {
        classic(reply, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void classic(FromChild.Reply reply, ByteArrayOutputStream out) throws IOException {
    for (Emit emit : reply.emits()) {
      if (emit.refusal() == null) {
        writeEmit(emit, classicIds.anchors(emit.anchors()), out);
      } else {
        writeRefusal(emit, emit.refusal(), classicIds.anchors(emit.anchors()), out);
      }
    }
    for (long id : expand(reply.fails())) {
      writeOutcome(false, classicIds.release(id), out);
    }
    for (long id : expand(reply.acks())) {
      writeOutcome(true, classicIds.release(id), out);
    }
    if (reply.finished()) {
      writeFinish(out);
    }
  }

  /** A refusal is a message of its own, so it cuts the reply in two. */
  private void batched(FromChild.Reply reply, ByteArrayOutputStream out) throws IOException {
    List<Emit> emits = reply.emits();
    int from = 0;
    for (int i = 0; i < emits.size(); i++) {
      Emit emit = emits.get(i);
      if (emit.refusal() != null) {
        if (i > from) {
          writeReply(
              new FromChild.Reply(emits.subList(from, i), Ids.NONE, Ids.NONE, 0, false), out);
        }
        writeRefusal(emit, emit.refusal(), emit.anchors(), out);
        from = i + 1;
      }
    }
    FromChild.Reply rest =
        new FromChild.Reply(
            emits.subList(from, emits.size()),
            reply.acks(),
            reply.fails(),
            reply.worked(),
            reply.finished(),
            reply.state(),
            reply.applied(),
            reply.commit());
    if (from == 0 || !rest.equals(new FromChild.Reply(List.of(), Ids.NONE, Ids.NONE, 0, false))) {
      writeReply(rest, out);
    }
  }

  static List<Long> expand(Ids ids) {
    if (ids.isEmpty()) {
      return List.of();
    }
    List<Long> all = new ArrayList<>();
    ids.forEach(all::add);
    return all;
  }

  static ToChild request(int room, long[] acks, long[] fails) throws BrokenFrameException {
    return new ToChild.Request(
        room,
        Collections.unmodifiableList(expand(Ids.ofRanges(acks))),
        Collections.unmodifiableList(expand(Ids.ofRanges(fails))));
  }

  /** Any message but a reply. */
  abstract void writePlain(FromChild message, ByteArrayOutputStream out) throws IOException;

  abstract void writeReply(FromChild.Reply reply, ByteArrayOutputStream out) throws IOException;

  abstract void writeEmit(Emit emit, List<String> anchors, ByteArrayOutputStream out)
      throws IOException;

  abstract void writeRefusal(Emit emit, String reason, List<?> anchors, ByteArrayOutputStream out)
      throws IOException;

  abstract void writeOutcome(boolean acked, String id, ByteArrayOutputStream out)
      throws IOException;

  abstract void writeFinish(ByteArrayOutputStream out) throws IOException;
}
