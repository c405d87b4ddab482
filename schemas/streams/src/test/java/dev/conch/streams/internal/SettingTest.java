package dev.conch.streams.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SettingTest {
  @Test
  void theManualNamesEverySettingOnceAndNoOther() throws IOException {
    Path page = Path.of(System.getProperty("conch.root"), "docs/reference/settings.md");

    List<String> named =
        Pattern.compile("`(conch\\.[a-z.]+)`")
            .matcher(Files.readString(page))
            .results()
            .map(match -> match.group(1))
            .toList();

    assertThat(named).containsExactlyInAnyOrderElementsOf(Setting.all().keySet());
  }
}
