package dev.conch.cli.inspect;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The languages that a diagram is written in. */
enum Notation {
  MERMAID {
    @Override
    void print(Diagram diagram, PrintWriter out) {
      out.println("flowchart LR");
      for (Diagram.Box box : diagram.boxes()) {
        String shape = box.spout() ? "  %s([%s])%n" : "  %s[%s]%n";
        out.printf(shape, box.id(), mermaidLabel(box.lines()));
      }
      for (Diagram.Arrow arrow : diagram.arrows()) {
        out.printf("  %s -->|%s| %s%n", arrow.from(), mermaidLabel(arrow.lines()), arrow.to());
      }
    }
  },
  DOT {
    @Override
    void print(Diagram diagram, PrintWriter out) {
      out.println("digraph {");
      out.println("  rankdir=LR;");
      for (Diagram.Box box : diagram.boxes()) {
        String shape = box.spout() ? "ellipse" : "box";
        out.printf("  %s [shape=%s, label=%s];%n", box.id(), shape, dotLabel(box.lines()));
      }
      for (Diagram.Arrow arrow : diagram.arrows()) {
        out.printf("  %s -> %s [label=%s];%n", arrow.from(), arrow.to(), dotLabel(arrow.lines()));
      }
      out.println("}");
    }
  };

  /**
   * Even in quotes, Mermaid reads HTML, Markdown, icons, formulas and "direction TB". So all is
   * escaped but letters, digits, commas, spaces, and the marks that join two words.
   */
  private static final Pattern MERMAID_MARKUP =
      Pattern.compile(
          "[^\\p{L}\\p{N} ,._-]|(?<![\\p{L}\\p{N}])[._-]|[._-](?![\\p{L}\\p{N}])"
              + "|(?<=direction) |(?<=www)\\.");

  abstract void print(Diagram diagram, PrintWriter out);

  private static String mermaidLabel(List<String> lines) {
    return lines.stream()
        .map(
            line ->
                MERMAID_MARKUP
                    .matcher(line)
                    .replaceAll(mark -> "#" + mark.group().codePointAt(0) + ";"))
        .collect(joining("<br>", "\"", "\""));
  }

  /** Graphviz reads backslash escapes and HTML entities in a label. */
  private static String dotLabel(List<String> lines) {
    return lines.stream()
        .map(line -> line.replaceAll("[\\\\\"]", "\\\\$0").replace("&", "&amp;"))
        .map(line -> line.replaceAll("\\p{Cc}", " "))
        .collect(joining("\\n", "\"", "\""));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
