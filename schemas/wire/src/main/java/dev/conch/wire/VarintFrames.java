package dev.conch.wire;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import java.util.Arrays;

/** Cuts reads into protobuf messages, each of which comes behind its length. */
final class VarintFrames<M> {
  private static final int USUAL_CAPACITY = 1 << 17;
  private static final int LARGEST_KEPT_CAPACITY = 1 << 22;
  private static final int MAX_LENGTH_BYTES = 5;

  /** Takes a message. Its bytes fields are views of a buffer that is reused once this returns. */
  interface Handler<M> {
    void accept(M message) throws BrokenFrameException;
  }

  private final Parser<M> parser;
  private final Limits limits;
  private byte[] buffer = new byte[USUAL_CAPACITY];
  private int size;

  VarintFrames(Parser<M> parser, Limits limits) {
    this.parser = parser;
    this.limits = limits;
  }

  void feed(byte[] bytes, int length, Handler<M> messages) throws BrokenFrameException {
    if (size + length > buffer.length) {
      long doubled = Math.min(2L * buffer.length, (long) limits.maxFrameBytes() + USUAL_CAPACITY);
      buffer = Arrays.copyOf(buffer, (int) Math.max(size + length, doubled));
    }
    System.arraycopy(bytes, 0, buffer, size, length);
    size += length;
    int consumed = 0;
    for (int end = frame(0, messages); end >= 0; end = frame(end, messages)) {
      consumed = end;
    }
    if (consumed > 0) {
      size -= consumed;
      byte[] kept =
          buffer.length > LARGEST_KEPT_CAPACITY && size < USUAL_CAPACITY
              ? new byte[USUAL_CAPACITY]
              : buffer;
      System.arraycopy(buffer, consumed, kept, 0, size);
      buffer = kept;
    }
  }

  void end() throws BrokenFrameException {
    if (size > 0) {
      throw new BrokenFrameException(
          "the output ends within a message, after " + size + " bytes of it");
    }
  }

  /** Hands on the frame that starts here and returns its end, or -1 if it is not all there. */
  private int frame(int start, Handler<M> messages) throws BrokenFrameException {
    long length = 0;
    int at = start;
    do {
      if (at - start == MAX_LENGTH_BYTES) {
        throw limits.tooLarge();
      } else if (at == size) {
        return -1;
      }
      length |= (long) (buffer[at] & 0x7F) << (7 * (at - start));
    } while (buffer[at++] < 0);
    if (length > limits.maxFrameBytes()) {
      throw limits.tooLarge();
    } else if (length > size - at) {
      return -1;
    }
    CodedInputStream in = UnsafeByteOperations.unsafeWrap(buffer, at, (int) length).newCodedInput();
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
