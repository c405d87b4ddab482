package dev.conch.streams.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaFileTest {
  private static final String NUMBERS =
      """
      records:
        Number<T>: {X: T, Desc: string}
        ComplexNumber: {Re: double, Im: double}
      streams:
        Original: int
        Described: Number<int>
        Translated: optional<Number<int>>
        Complex: Number<ComplexNumber>
        Odd: [Number<int>, string]
        Even:
          number: Number<int>
          tags: list<string>
        Tick: {}
      displayNames:
        Tick: __tick
      """;

  @TempDir Path folder;

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("schema.yaml"), text);
  }

  private InvalidFileException refusal(String text) throws IOException {
    Path file = write(text);
    return assertThrows(InvalidFileException.class, () -> SchemaFile.load(file));
  }

  @Test
  void recordsAreFlattenedOneLevel() throws Exception {
    Schema schema = SchemaFile.load(write(NUMBERS));
    assertThat(schema.streams().values())
        .map(stream -> stream.wireName() + stream.columnNames())
        .containsExactly(
            "Original[Item]",
            "Described[Item.X, Item.Desc]",
            "Translated[Item]",
            "Complex[Item.X, Item.Desc]",
            "Odd[Item1.X, Item1.Desc, Item2]",
            "Even[number.X, number.Desc, tags]",
            "__tick[]");
    assertThat(schema.records())
        .containsOnlyKeys("Number<int>", "Number<ComplexNumber>", "ComplexNumber");
    assertThat(schema.records().get("Number<int>")).startsWith(new Field("X", Type.Scalar.INT));
  }

  @Test
  void recordsReferToThemselvesThroughOptionalsAndCollections() throws Exception {
    Schema schema =
        SchemaFile.load(
            write(
                """
            records:
              Tree<K, V>:
                key: K
                mirror: optional<Tree<V,K>>
                children: map<list<Tree<K, V>>>
            streams:
              S: Tree< int,bytes >
            """));
    assertThat(schema.records()).containsOnlyKeys("Tree<int, bytes>", "Tree<bytes, int>");
    assertThat(schema.records().get("Tree<bytes, int>"))
        .map(field -> field.type().toString())
        .containsExactly("bytes", "optional<Tree<int, bytes>>", "map<list<Tree<bytes, int>>>");
  }

  @Test
  void wordsThatOldYamlTookForBooleansAreNames() throws Exception {
    Schema schema = SchemaFile.load(write("streams: {on: {no: int, y: int, null: int, 010: int}}"));
    assertThat(schema.streams().get("on").columnNames()).containsExactly("no", "y", "null", "010");
  }

  @Test
  void aliasesAndMergesAreWrittenOut() throws Exception {
    Schema schema =
        SchemaFile.load(write("streams: {A: &a {x: int, y: int}, B: *a, C: {<<: *a, x: long}}"));
    assertThat(schema.streams().get("B").fields()).isEqualTo(schema.streams().get("A").fields());
    assertThat(schema.streams().get("C").fields())
        .containsExactly(new Field("x", Type.Scalar.LONG), new Field("y", Type.Scalar.INT));
  }

  @Test
  void aFileSavedOnWindowsReadsTheSame() throws Exception {
    Schema clean = SchemaFile.load(write(NUMBERS));
    Path file = write("\uFEFF" + NUMBERS.replace("\n", "\r\n"));
    assertThat(SchemaFile.load(file)).isEqualTo(clean);
    assertThat(SchemaFile.load(Files.writeString(file, NUMBERS, UTF_16))).isEqualTo(clean);
    Files.writeString(file, "streams: {Größe: int}", ISO_8859_1);
    assertThat(assertThrows(InvalidFileException.class, () -> SchemaFile.load(file)))
        .hasMessageContaining("not UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      streams: {A: strnig}                                  | unknown-type        | did you mean 'string'?
      streams: {A: Integer}                                 | unknown-type        | did you mean 'int'?
      streams: {A: list}                                    | type-arity          | list<T>
      streams: {A: int<int>}                                | type-arity          | takes 0
      streams: {A: 'map<string, int>'}                      | type-arity          | keys are always strings
      streams: {A: list<int}                                | type-syntax         | found the end
      streams: {A: [map<int, int]}                          | type-syntax         | quote a type
      streams: {A: {x: [int]}}                              | wrong-shape         | list<T>
      streams: {A: }                                        | wrong-shape         | {} for no fields
      streams: [A]                                          | wrong-shape         | must be a map
      streams: {[A]: int}                                   | wrong-shape         | a key must be a name
      records: {}                                           | missing-key         | 'streams'
      `# nothing`                                           | missing-key         | 'streams'
      {streams: {}, displaynames: {}}                       | unknown-key         | did you mean 'displayNames'?
      streams: {A: int, A: long}                            | duplicate-key       | line 1
      streams: {a b: int}                                   | bad-name            | without spaces
      streams: {A: !!str int}                               | yaml-tag            | tags
      streams: {A: int                                      | yaml-syntax         | expected
      streams: *nowhere                                     | yaml-syntax         | nowhere
      streams: &a {A: *a}                                   | limit               | nested
      {streams: {A: int}, displayNames: {B: b}}             | unknown-stream      | use one of: A
      {streams: {A: int, B: int}, displayNames: {B: A}}     | duplicate-wire-name | 'A' and 'B'
      {records: {P: {x: int}}, streams: {A: {p: P, p.x: int}}} | column-collision | 'p.x'
      {records: {int: {}}, streams: {}}                     | duplicate-type      | 'int'
      {records: {P: {}, P<T>: {}}, streams: {}}             | duplicate-type      | 'P'
      {records: {P<int>: {}}, streams: {}}                  | type-parameter      | Pair<A, B>
      {records: {P<T>: {x: U}}, streams: {}}                | unknown-type        | 'U'
      {records: {P: {q: Q}, Q: {p: P}}, streams: {A: P}}    | recursive-record    | make it optional<
      {records: {B<T>: {x: T}, P: {b: B<P>}}, streams: {}}  | recursive-record    | holds itself
      {records: {P<T>: {x: list<P<list<T>>>}}, streams: {}} | endless-type        | 'P'
      {records: {P<T>: {a: list<P<P<T>>>, b: map<P<map<T>>>}}, streams: {A: P<int>}} | endless-type | 'P'
      """)
  void eachMistakeGivesOneProblem(String text, String rule, String words) throws IOException {
    InvalidFileException refusal = refusal(text);
    assertThat(refusal.problems()).map(Problem::rule).containsExactly(rule);
    assertThat(refusal).hasMessageContaining(words);
  }

  @Test
  void everyProblemIsShownWithItsLineAndFix() throws IOException {
    InvalidFileException refusal = refusal("streams:\r\n  A: lnog\r\nrecord: {}\r\n");
    assertThat(refusal.unreadable()).isFalse();
    assertThat(refusal.getMessage().replace(folder + "/", ""))
        .isEqualTo(
            """
            schema.yaml:2:6: unknown type 'lnog' [unknown-type]
                  A: lnog
                     ^
              did you mean 'long'?
            schema.yaml:3:1: unknown key 'record' [unknown-key]
                record: {}
                ^
              did you mean 'records'?\
            """);
  }

  @Test
  void whatPastingLeavesBehindIsNamed() throws IOException {
    assertThat(refusal("streams:\n  A:\u00A0int\n  B: int"))
        .hasMessageContaining("line 2 has a no-break space");
    assertThat(refusal("```yaml\nstreams: {}\n```")).hasMessageContaining("Markdown fence");
    assertThat(refusal("streams:\n\tA: int")).hasMessageContaining("not tabs");
  }

  @Test
  void filesPastALimitAreRefused() throws IOException {
    StringBuilder aliases = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      aliases.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    for (String text : List.of(aliases.toString(), "[".repeat(100_000), "#".repeat(5 << 20))) {
      InvalidFileException refusal = refusal(text);
      assertThat(refusal.problems()).map(Problem::rule).containsExactly("limit");
      assertThat(refusal.unreadable()).isTrue();
    }
    assertThat(refusal("streams: {A: [" + "x, ".repeat(5000) + "]}"))
        .hasMessageContaining("stopped after 1000 problems");
  }

  @Test
  void aLongChainOfRecordsLoads() throws Exception {
    StringBuilder text = new StringBuilder("streams: {A: R0}\nrecords:\n  R20000: {}\n");
    for (int i = 0; i < 20_000; i++) {
      text.append("  R").append(i).append(": {next: R").append(i + 1).append("}\n");
    }
    assertThat(SchemaFile.load(write(text.toString())).records()).hasSize(20_001);
  }

  @Test
  void aDamagedFileLoadsOrIsRefusedAtALine() throws IOException {
    Random random = new Random(11);
    String damage = "<>[]{},:&*!|%\"'\\#-? \t\n\0aT1";
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
      StringBuilder text = new StringBuilder(NUMBERS);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        text.setCharAt(
            random.nextInt(text.length()), damage.charAt(random.nextInt(damage.length())));
      }
      try {
        SchemaFile.load(write(text.toString()));
      } catch (InvalidFileException e) {
        assertThat(e.problems()).as(text.toString()).allMatch(problem -> problem.line() > 0);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }
}
