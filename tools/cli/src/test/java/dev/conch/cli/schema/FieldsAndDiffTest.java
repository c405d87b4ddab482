package dev.conch.cli.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.inspect.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FieldsAndDiffTest {
  private static final Path EXAMPLE = Path.of("../../examples/record-schema/schema.yaml");

  @TempDir Path folder;

  @Test
  void printsTheExamplesFields() throws IOException {
    String expected = Files.readString(EXAMPLE.resolveSibling("fields.txt"));
    assertThat(Answer.to("schema", "fields", EXAMPLE)).isEqualTo(new Answer(0, expected, ""));
  }

  @Test
  void jsonAddsTypes() throws IOException {
    Path schema = write("a", "{records: {R: {x: int}}, streams: {S: R}, displayNames: {S: s}}");
    assertThat(Answer.to("schema", "fields", "--json", schema).out())
        .isEqualToIgnoringWhitespace(
            """
            {"streams": [{"name": "S", "wireName": "s", "fields": [{"name": "Item.x", "type": "int"}]}],
             "records": {"R": [{"name": "x", "type": "int"}]}}
            """);
  }

  @Test
  void aBreakingChangeFails() throws IOException {
    Path old = write("old", "streams: {S: {a: int}}");
    Path now = write("new", "streams: {S: {a: long}, T: int}");
    String expected =
        """
        S: a retyped from int to long; breaks readers by position, readers by name, routing
        T: stream added; breaks nobody
        2 changes, 1 breaking
        """;
    assertThat(Answer.to("schema", "diff", old, now)).isEqualTo(new Answer(1, expected, ""));
    Answer json = Answer.to("schema", "diff", old, now, "--json");
    assertThat(json.status()).isEqualTo(1);
    assertThat(json.out())
        .isEqualToIgnoringWhitespace(
            """
            {"breaking": true, "changes": [
              {"stream": "S", "field": "a", "kind": "retyped", "detail": "retyped from int to long",
               "breaks": ["position", "name", "routing"]},
              {"stream": "T", "field": "", "kind": "added", "detail": "stream added", "breaks": []}]}
            """);
  }

  @Test
  void aHarmlessChangePasses() throws IOException {
    Path old = write("old", "streams: {S: {a: int}}");
    assertThat(Answer.to("schema", "diff", old, old)).isEqualTo(new Answer(0, "no changes\n", ""));
    assertThat(Answer.to("schema", "diff", old, write("new", "streams: {S: {a: int, b: int}}")))
        .isEqualTo(
            new Answer(0, "S: b added at index 1; breaks nobody\n1 change, 0 breaking\n", ""));
  }

  @Test
  void aBadFileIsNotTakenForABreakingChange() throws IOException {
    Path bad = write("bad", "streams: {S: lnog}");
    Answer answer = Answer.to("schema", "diff", EXAMPLE, bad);
    assertThat(answer.status()).isEqualTo(2);
    assertThat(answer.err()).contains("bad:1:14", "unknown-type");
    assertThat(Answer.to("schema", "fields", bad).status()).isEqualTo(1);
    assertThat(Answer.to("schema", "fields", folder.resolve("absent")).status()).isEqualTo(2);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
