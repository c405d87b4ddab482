package dev.conch.wire;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;

/** Cuts reads into protobuf messages, each of which comes behind its length. */
final class VarintFrames<M> {
  private static final int MAX_LENGTH_BYTES = 5;

  /** Takes a message. Its bytes fields are views of a buffer that is reused once this returns. */
  interface Handler<M> {
    void accept(M message) throws BrokenFrameException;
  }

  private final Parser<M> parser;
  private final Limits limits;
  private final ReadBuffer buffer;

  VarintFrames(Parser<M> parser, Limits limits) {
    this.parser = parser;
    this.limits = limits;
    this.buffer = new ReadBuffer(limits);
  }

  void feed(byte[] bytes, int length, Handler<M> messages) throws BrokenFrameException {
    buffer.append(bytes, length);
    int consumed = 0;
    try {
      for (int end = frame(0, messages); end >= 0; end = frame(end, messages)) {
        consumed = end;
      }
    } catch (BrokenFrameException e) {
      throw buffer.place(e, consumed);
    }
    buffer.drop(consumed);
  }

  void end() throws BrokenFrameException {
    if (buffer.size() > 0) {
      throw buffer.broken(
          "the output ends within a message, after " + buffer.size() + " bytes of it", 0);
    }
  }

  /** Hands on the frame that starts here and returns its end, or -1 if it is not all there. */
  private int frame(int start, Handler<M> messages) throws BrokenFrameException {
    byte[] bytes = buffer.bytes();
    int size = buffer.size();
    long length = 0;
    int at = start;
    do {
      if (at - start == MAX_LENGTH_BYTES) {
        throw limits.tooLarge();
      } else if (at == size) {
        return -1;
      }
      length |= (long) (bytes[at] & 0x7F) << (7 * (at - start));
    } while (bytes[at++] < 0);
    if (length > limits.maxFrameBytes()) {
      throw limits.tooLarge();
    } else if (length > size - at) {
      return -1;
    }
    CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes, at, (int) length).newCodedInput();
    in.enableAliasing(true);
    try {
      M message = parser.parseFrom(in);
      in.checkLastTagWas(0);
      messages.accept(message);
    } catch (InvalidProtocolBufferException e) {
      throw new BrokenFrameException(
          "a message is not valid protobuf, as happens after a print to standard output: "
              + e.getMessage());
    }
    return at + (int) length;
  }
}
