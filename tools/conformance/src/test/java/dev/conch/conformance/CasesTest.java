package dev.conch.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.conformance.suite.Case;
import dev.conch.conformance.suite.CaseFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CasesTest {
  private static List<Case> cases;
  private static List<String> rules;

  @BeforeAll
  static void read() throws Exception {
    cases = CaseFiles.builtIn();
    String page =
        Files.readString(Path.of(System.getProperty("conch.root"), "docs/reference/protocol.md"));
    rules =
        Pattern.compile("<a id=\"(.+?)\">").matcher(page).results().map(a -> a.group(1)).toList();
  }

  @Test
  void everyCaseCitesARuleOfTheProtocol() {
    assertThat(rules).doesNotHaveDuplicates();
    assertThat(cases).allSatisfy(each -> assertThat(each.rule()).as(each.id()).isIn(rules));
  }

  @Test
  void everyRuleHasACase() {
    assertThat(cases).extracting(Case::rule).containsAll(rules);
  }

  @Test
  void noTwoCasesAreTheSame() {
    assertThat(cases).hasSizeGreaterThanOrEqualTo(150);
    assertThat(cases).extracting(Case::title).doesNotHaveDuplicates();
    assertThat(cases)
        .extracting(each -> Arrays.asList(each.role(), each.opening(), each.steps()))
        .doesNotHaveDuplicates();
  }
}
