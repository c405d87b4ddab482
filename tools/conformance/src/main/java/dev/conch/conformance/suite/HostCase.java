package dev.conch.conformance.suite;

import dev.conch.streams.file.InvalidFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One test of a host.
 *
 * @param heading its id, rule, level, role and one mode, which is all that reports need
 * @param settings what it adds to the topology's settings
 */
public record HostCase(Case heading, Map<String, @Nullable Object> settings, List<Cue> script) {
  /** The kinds of step, as the module's README.md describes them. */
  public enum Verb {
    START,
    GREET,
    INPUT,
    STORM,
    RECEIVES,
    SPELLED,
    QUIET,
    SENDS,
    WRITES,
    RUNS,
    SEES,
    REPORTS,
    LOGS,
    METRICS,
    SERVES,
    WORKS,
    GONE
  }

  /** One step of the script. */
  public record Cue(Verb verb, @Nullable Object argument) {}

  private static final List<String> VERBS =
      Stream.of(Verb.values()).map(verb -> verb.name().toLowerCase(Locale.ROOT)).toList();

  public static List<HostCase> builtIn() throws InvalidFileException {
    List<HostCase> cases = new ArrayList<>();
    Resources.read(
        folder ->
            CaseFiles.load(
                folder.resolve("host"),
                fields -> {
                  HostCase read = read(fields);
                  cases.add(read);
                  return read.heading();
                }));
    return cases;
  }

  public Mode mode() {
    return heading.modes().get(0);
  }

  public boolean stateful() {
    return heading.needs().contains("state");
  }

  /** Whether the bolt has a schema, in which its input and {@code Pair} hold decimals. */
  public boolean hasDecimals() {
    return heading.needs().contains("decimals");
  }

  public boolean spout() {
    return heading.role().equals("spout");
  }

  private static HostCase read(CaseNode fields) {
    fields.allow(
        "id", "title", "rule", "level", "role", "mode", "state", "decimals", "conf", "steps");
    List<String> modes = Mode.ALL.stream().map(Mode::toString).toList();
    Mode mode =
        Mode.ALL.get(fields.has("mode") ? modes.indexOf(fields.at("mode").oneOf(modes)) : 0);
    Case heading =
        new Case(
            fields.at("id").text(),
            fields.at("title").text(),
            fields.at("rule").text(),
            fields.at("level").oneOf(Case.LEVELS),
            fields.has("role") ? fields.at("role").oneOf(Case.ROLES) : "bolt",
            List.of(mode),
            Stream.of("state", "decimals").filter(need -> fields.flag(need, false)).toList(),
            null,
            List.of());
    return new HostCase(
        heading,
        fields.map("conf"),
        fields.at("steps").items().stream().map(HostCase::cue).toList());
  }

  private static Cue cue(CaseNode step) {
    String word = step.kind(VERBS);
    if (!VERBS.contains(word)) {
      step.node().reportUnknown("step", word, VERBS);
      return new Cue(Verb.START, null);
    }
    return new Cue(
        Verb.values()[VERBS.indexOf(word)], step.has(word) ? step.at(word).value() : null);
  }
}
