package dev.conch.cli.letters;

import dev.conch.kafka.DeadLetter;
import dev.conch.kafka.DeadLetterTopics.Totals;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Prints letters as they come. One that is closed before its end still leaves whole output. */
interface LetterReport extends Closeable {
  void add(DeadLetter letter);

  void end(Totals totals) throws IOException;

  /** Nothing if the bytes are not UTF-8. */
  static Optional<String> text(byte[] bytes) {
    try {
      return Optional.of(
          StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }
}
