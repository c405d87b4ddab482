package dev.conch.cli.validate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.cli.Conch;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A case is a text file of sections: {@code --- NAME} starts an input file, and {@code --- conch
 * ...} the command and what it prints. Run with {@code -Dgolden.update} to rewrite the outputs.
 */
class GoldenTest {
  private static final Path ROOT = Path.of("../..");
  private static final Path CASES = Path.of("src/test/resources/dev/conch/cli/validate");
  private static final List<String> SOURCES =
      List.of("schemas/streams/src/main/java", "java-bridge/topology/src/main/java");
  private static final Pattern RULE =
      Pattern.compile(
          "(?:\\breport(?:Unreadable)?\\(|Failure\\(|\\bfault\\(|new Problem\\([^\"]*)\\s*\"([a-z-]+)\",");
  private static final Pattern UNKNOWN =
      Pattern.compile(
          "(?:reportUnknown\\(|Choices\\s*\\.read\\([^;]*?)\\s*\"([a-z-]+)\",(?=\\s*(?:[a-z]|List|\\w+[.\\w]*\\.class))");

  @TempDir Path folder;

  static Stream<String> cases() {
    return Stream.of(CASES.toFile().list()).sorted();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void printsWhatTheCaseSays(String name) throws IOException {
    String golden = Files.readString(CASES.resolve(name));
    int command = golden.indexOf("--- conch ");
    int output = golden.indexOf('\n', command) + 1;
    for (String section : golden.substring(0, command).split("(?m)^--- ", -1)) {
      if (!section.isEmpty()) {
        String[] parts = section.split("\n", 2);
        Files.writeString(folder.resolve(parts[0]), parts[1]);
      }
    }
    String[] args =
        Stream.of(golden.substring(command, output).strip().split(" "))
            .skip(2)
            .map(word -> word.matches(".*\\.(yaml|jsonl|csv)") ? folder + "/" + word : word)
            .toArray(String[]::new);
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed);
    int status = Conch.commandLine().setOut(out).setErr(out).execute(args);
    String actual =
        golden.substring(0, output)
            + printed.toString().replace(folder + "/", "")
            + "--- exit "
            + status
            + "\n";
    if (System.getProperty("golden.update") != null) {
      Files.writeString(CASES.resolve(name), actual);
    } else {
      assertThat(actual).isEqualTo(golden);
    }
  }

  @Test
  void everyRuleHasACaseThatShowsIt() throws IOException {
    for (String rule : rulesInTheSource()) {
      assertThat(CASES.resolve(rule + ".txt")).content(UTF_8).contains(" [" + rule + "]\n");
    }
  }

  private static Set<String> rulesInTheSource() throws IOException {
    Set<String> rules = new HashSet<>();
    for (String source : SOURCES) {
      List<Path> files;
      try (Stream<Path> all = Files.walk(ROOT.resolve(source))) {
        files = all.filter(Files::isRegularFile).toList();
      }
      for (Path file : files) {
        String code = Files.readString(file);
        RULE.matcher(code).results().forEach(match -> rules.add(match.group(1)));
        UNKNOWN.matcher(code).results().forEach(match -> rules.add("unknown-" + match.group(1)));
      }
    }
    return rules;
  }
}
