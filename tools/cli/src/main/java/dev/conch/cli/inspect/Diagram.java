package dev.conch.cli.inspect;

import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Grouping;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.internal.reader.Durations;
import dev.conch.topology.internal.routing.TaskRange;
import dev.conch.wire.Framing;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a drawing of a topology shows. Ids are made up, so that no name is taken for syntax. */
record Diagram(List<Box> boxes, List<Arrow> arrows) {
  record Box(String id, boolean spout, List<String> lines) {}

  record Arrow(String from, String to, List<String> lines) {}

  /** A language, and the programs and scripts that give it away. */
  private record Language(String name, Pattern word) {
    Language(String name, String word) {
      this(name, Pattern.compile(word));
    }
  }

  private static final List<Language> LANGUAGES =
      List.of(
          new Language("Python", "(python|pypy)[\\d.]*|.*\\.py"),
          new Language("Node", "node|nodejs|.*\\.[cm]?[jt]s"),
          new Language("Java", "java|.*\\.(java|jar)"),
          new Language("Ruby", "ruby|.*\\.rb"));

  static Diagram of(TopologySpec topology) {
    List<String> names = topology.components().stream().map(ComponentSpec::name).toList();
    List<Box> boxes = new ArrayList<>();
    List<Arrow> arrows = new ArrayList<>();
    for (ComponentSpec component : topology.components()) {
      String id = "c" + boxes.size();
      int count = TaskRange.of(topology, component).count();
      String tasks = count + (count == 1 ? " task" : " tasks");
      String kind = describe(component.kind());
      Framing framing = topology.framing(component);
      if (component.kind() instanceof Kind.Command && framing != Framing.JSON) {
        kind += ", " + framing;
      }
      List<String> lines = List.of(component.name(), kind + ", " + tasks);
      boxes.add(new Box(id, component.isSpout(), lines));
      for (ComponentSpec.Input input : component.inputs()) {
        arrows.add(
            new Arrow(
                "c" + names.indexOf(input.from()),
                id,
                List.of(input.stream().name(), describe(input.grouping()))));
      }
    }
    return new Diagram(boxes, arrows);
  }

  private static String describe(Grouping grouping) {
    String mode = grouping.mode().name().toLowerCase(Locale.ROOT).replace('_', '-');
    return grouping.mode().keyed() ? mode + " on " + String.join(", ", grouping.columns()) : mode;
  }

  private static String describe(Kind kind) {
    if (kind instanceof Kind.Command command) {
      return language(command.command());
    } else if (kind instanceof Kind.JvmClass jvm) {
      return "JVM " + after('.', jvm.className());
    } else if (kind instanceof Kind.Window window) {

      String every = Durations.text(window.every());
      return window.size().isZero()
          ? "sessions with a gap of " + every
          : "windows of "
              + Durations.text(window.size())
              + (window.size().equals(window.every()) ? "" : " every " + every);
    } else if (kind instanceof Kind.Read read) {
      return "read " + read.format();
    } else if (kind instanceof Kind.Write write) {
      return "write " + write.format();
    } else if (kind instanceof Kind.KafkaRead read) {
      return "read Kafka " + String.join(", ", read.settings().topics());
    } else if (kind instanceof Kind.KafkaWrite write) {
      return "write Kafka " + write.settings().topic();
    }
    return kind.getClass().getSimpleName();
  }

  private static String language(List<String> command) {
    for (String word : command) {
      for (Language language : LANGUAGES) {
        if (language.word().matcher(after('/', word)).matches()) {
          return language.name();
        }
      }
    }
    return after('/', command.get(0));
  }

  private static String after(char separator, String text) {
    return text.substring(text.lastIndexOf(separator) + 1);
  }
}
