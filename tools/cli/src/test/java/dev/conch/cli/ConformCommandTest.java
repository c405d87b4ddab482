package dev.conch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

@Tag("slow")
class ConformCommandTest {
  private static final String CASES =
      """
      - {id: a.good, rule: bolts, level: must, title: Acks, steps: [{send: [{steps: ack}]}, {expect: [{ack: 1}]}]}
      - {id: a.bad, rule: bolts, level: should, title: Fails, steps: [{send: [{steps: error}]}, {expect: [{fail: 1}]}]}
      - {id: b.typed, rule: values, level: must, title: Types, needs: [offer], steps: []}
      - {id: c.noisy, rule: framing, level: must, title: Quiet, steps: [{send: [{steps: print}]}, {expect: [{ack: 1}]}]}
      - {id: c.hung, rule: bolts, level: must, title: Lives, steps: [{expect: []}, {send: [{steps: gate}]}]}
      """;

  /** A classic JSON client that acks everything. */
  private static final String CLIENT =
      """
      [ "$CONCH_FRAMING" = json ] || exit 1
      say() { printf '%s\\nend\\n' "$1"; }
      while read -r line && read -r _; do
        case $line in
          *pidDir*) say "{\\"pid\\": $$}"; continue ;;
          *__heartbeat*) say '{"command": "sync"}'; continue ;;
          *error*) printf '\\033[31m' >&2; say '{"command": "error", "msg": "]]><b>&\\u0000é"}' ;;
          *print*) echo hello ;;
          *gate*) sleep 60 ;;
        esac
        say "{\\"command\\": \\"ack\\", \\"id\\": \\"$(echo "$line" | cut -d'"' -f4)\\"}"
      done
      """;

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @BeforeEach
  void writeFiles() throws IOException {
    Files.writeString(folder.resolve("cases.yaml"), CASES);
    Files.writeString(folder.resolve("client.sh"), CLIENT);
  }

  private int execute(String... args) {
    return Conch.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(args);
  }

  private int conform(String... options) {
    List<String> args = new ArrayList<>(List.of("conform", "--cases", folder.toString()));
    args.addAll(List.of(options));
    args.addAll(List.of("--", "sh", folder.resolve("client.sh").toString()));
    return execute(args.toArray(String[]::new));
  }

  private String known(String text) throws IOException {
    return Files.writeString(folder.resolve("known.txt"), text).toString();
  }

  @Test
  void listsTheSuiteWithNoCommand() {
    assertThat(execute("conform", "--list")).isZero();
    assertThat(out.toString().lines())
        .hasSizeGreaterThan(150)
        .allMatch(line -> line.split("\t", -1).length == 4);
  }

  @Test
  void skipsWhatTheClientDoesNotTakeUp() {
    assertThat(conform("--only", "a.good,b.*")).isZero();
    assertThat(out.toString()).contains("1 passed, 7 skipped", "lacks the feature 'offer'");
  }

  @Test
  void failsWhatTheClientClaimsAndLacks() {
    assertThat(conform("--only", "a.good", "--form", "batched", "--framing", "json")).isOne();
    assertThat(out.toString()).contains("expected the child to accept the batched form");
  }

  @Test
  void aFailureShowsTheExchangeAndWhatWasExpected() {
    assertThat(conform("--only", "a.bad")).isOne();
    assertThat(out.toString())
        .contains(
            "FAIL a.bad json-classic",
            "should: docs/reference/protocol.md#bolts",
            "expected {fail: 1}, but got {ack: 1}")
        .contains("host   {\"id\":\"17\"", "child  {\"command\": \"ack\"")
        .doesNotContain("\033");
  }

  @Test
  void strayOutputAndSilenceAreFailures() throws IOException {
    assertThat(conform("--only", "c.*", "--timeout", "1", "--format", "json")).isOne();
    JsonNode report = new ObjectMapper().readTree(out.toString());
    assertThat(report.at("/counts/failed").asInt()).isEqualTo(2);
    assertThat(report.findValuesAsText("message"))
        .contains("standard output holds what is no message: hello")
        .anyMatch(message -> message.contains("did not come within 1 s"));
  }

  @Test
  void aClientsTextStaysTextInXml() throws Exception {
    assertThat(conform("--only", "a.*", "--format", "junit")).isOne();
    Document xml =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(out.toString())));
    assertThat(xml.getDocumentElement().getAttribute("failures")).isEqualTo("1");
    assertThat(xml.getElementsByTagName("failure").item(0).getTextContent())
        .contains("]]><b>&\\u0000é");
  }

  @Test
  void aKnownFailurePassesTheRun() throws IOException {
    String file = known("\uFEFFa.bad json-classic # why\r\n\r\nc.noisy\r\n");
    assertThat(conform("--only", "a.*", "--known-failures", file)).isZero();
    assertThat(out.toString()).contains("1 known to fail");
  }

  @Test
  void aStaleLineFailsTheRun() throws IOException {
    String file = known("a.good\na.gone\na.bad jsn\n");
    assertThat(conform("--only", "a.good", "--known-failures", file)).isOne();
    assertThat(out.toString())
        .contains(
            ":1: a.good passes in json-classic",
            ":2: there is no case a.gone",
            ":3: a.bad has only");
  }

  @Test
  void aClientThatCannotStartIsOneError() throws IOException {
    Files.writeString(folder.resolve("client.sh"), "echo no such module >&2");
    Files.writeString(
        folder.resolve("cases.yaml"),
        "- {id: a, rule: r, level: must, title: t, framings: [protobuf], steps: []}");
    assertThat(conform()).isOne();
    assertThat(out.toString()).isEmpty();
    assertThat(err.toString())
        .containsOnlyOnce("the client did not start")
        .contains("no such module");
  }

  @Test
  void wrongUsageAndBadFilesExitWithTwo() throws IOException {
    assertThat(execute("conform")).isEqualTo(2);
    assertThat(conform("--only", "a.god")).isEqualTo(2);
    assertThat(conform("--without", "metric")).isEqualTo(2);
    assertThat(conform("--known-failures", "absent.txt")).isEqualTo(2);
    Files.writeString(
        folder.resolve("cases.yaml"), CASES.replace("{fail: 1}", "{fail: 1, too: 2}"));
    assertThat(conform()).isEqualTo(2);
    assertThat(err.toString())
        .contains(
            "did you mean 'a.good'",
            "'metrics'",
            "no such file",
            "cases.yaml:2:",
            "unknown key 'too'");
  }
}
