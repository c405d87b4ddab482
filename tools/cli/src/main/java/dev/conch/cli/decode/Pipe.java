package dev.conch.cli.decode;

import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.ChildCodec;
import dev.conch.wire.Decoder;
import dev.conch.wire.Framing;
import dev.conch.wire.Limits;
import java.util.function.Consumer;

/** One side's bytes, read by the codec that the other side uses. */
final class Pipe {
  final Side side;
  private final ChildCodec fromHost;
  private final Decoder fromChild;

  Pipe(Side side, Framing framing, Limits limits) {
    this.side = side;
    this.fromHost = ChildCodec.of(framing);
    this.fromChild = framing.decoder(limits);
  }

  /** Hands on each {@code ToChild} or {@code FromChild} that the bytes complete. */
  void feed(byte[] bytes, int length, Consumer<Object> messages) throws BadBytes {
    try {
      if (side == Side.HOST) {
        fromHost.feed(bytes, length, messages::accept);
      } else {
        fromChild.feed(bytes, length, messages::accept);
      }
    } catch (BrokenFrameException e) {
      throw new BadBytes(side, e);
    }
  }

  void end(Consumer<Object> messages) throws BadBytes {
    try {
      if (side == Side.HOST) {
        fromHost.end();
      } else {
        fromChild.end(messages::accept);
      }
    } catch (BrokenFrameException e) {
      throw new BadBytes(side, e);
    }
  }
}
