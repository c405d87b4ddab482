package dev.conch.kafka;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a message as it is, in one field. */
public record BytesDecoder() implements MessageDecoder {
  @Override
  public List<@Nullable Object> decodeUsual(byte[] message) {
    List<@Nullable Object> values = new ArrayList<>(1);
    values.add(message);
    return values;
  }

  @Override
  public List<@Nullable Object> decode(String message) {
    return decodeUsual(message.getBytes(StandardCharsets.UTF_8));
  }
}
