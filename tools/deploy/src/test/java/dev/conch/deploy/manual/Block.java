package dev.conch.deploy.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A fenced block of Markdown.
 *
 * @param marks the words after the language, each with what follows its {@code =}
 */
record Block(int line, String language, Map<String, String> marks, String text) {
  private static final Pattern FENCE = Pattern.compile("( *)(`{3,}|~{3,})([^`]*)");

  static List<Block> parse(String markdown) {
    List<Block> blocks = new ArrayList<>();
    List<String> lines = markdown.lines().toList();
    for (int at = 0; at < lines.size(); at++) {
      Matcher fence = FENCE.matcher(lines.get(at));
      if (!fence.matches()) {
        continue;
      }
      int length = lines.subList(at + 1, lines.size()).indexOf(fence.group(1) + fence.group(2));
      assertThat(length).as("the end of the block at line %d", at + 1).isNotNegative();
      List<String> words = List.of(fence.group(3).strip().split(" +"));
      Map<String, String> marks = new HashMap<>();
      for (String word : words.subList(1, words.size())) {
        String[] mark = word.split("=", 2);
        marks.put(mark[0], mark.length == 2 ? mark[1] : "");
      }
      String text = String.join("\n", lines.subList(at + 1, at + 1 + length)) + "\n";
      blocks.add(new Block(at + 1, words.get(0), marks, text.indent(-fence.group(1).length())));
      at += length + 1;
    }
    return blocks;
  }

  boolean has(String mark) {
    return marks.containsKey(mark);
  }

  boolean isCommand() {
    return language.equals("sh") && !has("file") && !has("shows") && !has("illustration");
  }

  /** Applies this diff, each of whose hunks must fit in one place. */
  String patch(String file) {
    for (String hunk : text.split("(?m)^@@.*\n", -1)) {
      if (!hunk.isEmpty()) {
        String before = side(hunk, "+");
        assertThat("\n" + file).containsOnlyOnce(before);
        file = ("\n" + file).replace(before, side(hunk, "-")).substring(1);
      }
    }
    return file;
  }

  private static String side(String hunk, String without) {
    StringBuilder side = new StringBuilder("\n");
    hunk.lines()
        .filter(line -> !line.startsWith(without))
        .forEach(line -> side.append(line.isEmpty() ? "" : line.substring(1)).append('\n'));
    return side.toString();
  }

  /** Whether each line of this block is a line of the output, in which {@code ...} is any text. */
  boolean isIn(String output) {
    List<String> printed = new ArrayList<>(squeeze(output));
    for (String shown : squeeze(text)) {
      Pattern pattern = Pattern.compile(Pattern.quote(shown).replace("...", "\\E.*\\Q"));
      int at = printed.stream().map(pattern.asMatchPredicate()::test).toList().indexOf(true);
      if (at < 0) {
        return false;
      }
      printed.subList(has("unordered") ? at : 0, at + 1).clear();
    }
    return true;
  }

  private static List<String> squeeze(String text) {
    return text.lines()
        .map(line -> line.strip().replaceAll("\\s+", " "))
        .filter(line -> !line.isEmpty() && !line.equals("..."))
        .toList();
  }
}
