package dev.conch.deploy.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinksTest {
  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    assertThat(brokenLinks(Page.ROOT)).isEmpty();
  }

  @Test
  void findsAMissingFileAndAMissingAnchor(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("a.md"),
        """
        # Storm's `UI`
        # Storm's `UI`
        <a id="own"></a> [1](#storms-ui) [2](a.md#storms-ui-1) [3](#own) [4](https://example.com)
        [5](b.md) [6](#comment) `x[7](code)`
        ```sh
        # comment
        ```
        """);

    assertThat(brokenLinks(folder)).containsExactly("a.md: b.md", "a.md: #comment");
  }

  private static List<String> brokenLinks(Path root) throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages(root)) {
      for (String link : find("\\]\\((?![a-z]+:)([^) ]+)", prose(page).replaceAll("`.*?`", ""))) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
          broken.add(root.relativize(page) + ": " + link);
        }
      }
    }
    return broken;
  }

  private static List<Path> pages(Path folder) throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.toList()) {
        String name = entry.getFileName().toString();
        if (name.endsWith(".md")) {
          pages.add(entry);
        } else if (Files.isDirectory(entry) && !name.matches("\\..*|target|node_modules")) {
          pages.addAll(pages(entry));
        }
      }
    }
    return pages;
  }

  /** As GitHub makes them. */
  private static Set<String> anchors(Path page) throws IOException {
    String prose = prose(page);
    Set<String> anchors = new HashSet<>(find("<a id=\"(.*?)\"", prose));
    for (String heading : find("(?m)^#+ (.*)", prose)) {
      String text = heading.replaceAll("\\]\\(.*?\\)|</?a\\b.*?>", "").toLowerCase(Locale.ROOT);
      String slug = text.replaceAll("(?U)[^\\w -]", "").replace(' ', '-');
      String anchor = slug;
      for (int repeat = 1; !anchors.add(anchor); repeat++) {
        anchor = slug + "-" + repeat;
      }
    }
    return anchors;
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?ms)^ *(`{3,}).*?^ *\\1$", "");
  }

  private static List<String> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(found -> found.group(1)).toList();
  }
}
