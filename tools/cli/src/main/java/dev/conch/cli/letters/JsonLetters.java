package dev.conch.cli.letters;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.conch.kafka.DeadLetter;
import dev.conch.kafka.DeadLetterTopics.Totals;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One indented object, in printable ASCII, so that it is safe on a terminal too. */
final class JsonLetters implements LetterReport {
  private final PrintWriter out;
  private final boolean sent;
  private final JsonGenerator json;

  JsonLetters(PrintWriter out, boolean sent) throws IOException {
    this.out = out;
    this.sent = sent;
    json =
        JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build()
            .createGenerator(out)
            .setHighestNonEscapedChar('~')
            .useDefaultPrettyPrinter();
  }

  /** Nothing is printed for a command that fails before its first letter. */
  private void begin() throws IOException {
    if (json.getOutputContext().inRoot()) {
      json.writeStartObject();
      json.writeArrayFieldStart("letters");
    }
  }

  @Override
  public void add(DeadLetter letter) {
    try {
      begin();
      json.writeStartObject();
      json.writeStringField("topic", letter.topic());
      json.writeNumberField("partition", letter.partition());
      json.writeNumberField("offset", letter.offset());
      json.writeStringField("timestamp", Instant.ofEpochMilli(letter.timestamp()).toString());
      json.writeStringField("cause", letter.cause());
      bytes("key", letter.key());
      bytes("value", letter.value());
      json.writeArrayFieldStart("headers");
      for (DeadLetter.Header header : letter.headers()) {
        json.writeStartObject();
        json.writeStringField("name", header.name());
        bytes("value", header.value());
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void bytes(String name, byte @Nullable [] bytes) throws IOException {
    String text = bytes == null ? null : LetterReport.text(bytes).orElse(null);
    if (bytes != null && text == null) {
      json.writeBinaryField(name + "Base64", bytes);
    } else {
      json.writeStringField(name, text);
    }
  }

  @Override
  public void end(Totals totals) throws IOException {
    begin();
    json.writeEndArray();
    json.writeBooleanField("sentBack", sent);
    json.writeNumberField("sentBackEarlier", totals.replayed());
    json.writeNumberField("notFromThisSource", totals.others());
    json.writeArrayFieldStart("missingTopics");
    for (String topic : totals.missing()) {
      json.writeString(topic);
    }
  }

  /** Closing the generator ends whatever is still open in the object. */
  @Override
  public void close() throws IOException {
    boolean begun = !json.getOutputContext().inRoot();
    json.close();
    if (begun) {
      out.println();
    }
  }
}
