package dev.conch.cli.schema;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintWriter;

/** What {@code --json} prints: one indented object. */
final class JsonOutput {
  /** Writes the object's members. */
  interface Members {
    void write(JsonGenerator json) throws IOException;
  }

  private JsonOutput() {}

  static void print(PrintWriter out, Members members) throws IOException {
    try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET).useDefaultPrettyPrinter();
      json.writeStartObject();
      members.write(json);
      json.writeEndObject();
    }
    out.println();
  }
}
