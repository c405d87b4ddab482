package dev.conch.wire;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a child's output in the JSON framing. */
final class JsonDecoder implements Decoder {
  private final JsonFrames frames;

  JsonDecoder(Limits limits) {
    frames = new JsonFrames(limits, true);
  }

  @Override
  public void feed(byte[] bytes, int length, Consumer<FromChild> messages)
      throws BrokenFrameException {
    frames.feed(bytes, length, new Sink(messages));
  }

  @Override
  public void end(Consumer<FromChild> messages) throws BrokenFrameException {
    frames.end(new Sink(messages));
  }

  private record Sink(Consumer<FromChild> messages) implements JsonFrames.Sink {
    @Override
    public void message(@Nullable Object json) throws BrokenFrameException {
      messages.accept(JsonMessages.read(json));
    }

    @Override
    public void stray(String text) {
      messages.accept(new FromChild.Stray(text));
    }
  }
}
