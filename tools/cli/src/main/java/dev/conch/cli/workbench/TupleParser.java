package dev.conch.cli.workbench;

import dev.conch.files.records.JsonRecordDecoder;
import dev.conch.files.records.ReadOptions;
import dev.conch.streams.ValueException;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Limits;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a bolt's input of a line: JSON, behind the name of its stream if there are several. */
final class TupleParser {
  private static final Pattern NAMED =
      Pattern.compile("([^\\s\\[{\"]+)\\s*([\\[{].*)", Pattern.DOTALL);

  private final TriedComponent tried;
  private final List<InputStreamInfo> sources;
  private final int[] tasks;
  private final List<JsonRecordDecoder> decoders;
  private final @Nullable InputStreamInfo usual;

  /** {@code from} names the stream of the lines that name none. */
  TupleParser(TriedComponent tried, Limits limits, @Nullable String from) throws UsageException {
    List<InputStreamInfo> all = tried.sources();
    this.tried = tried;
    this.sources = all.subList(0, all.size() - 1);
    this.tasks = sources.stream().mapToInt(source -> tried.task(source.component())).toArray();
    TopologySpec topology = tried.topology();
    this.decoders =
        sources.stream()
            .map(source -> options(topology, source.component()))
            .map(
                options ->
                    new JsonRecordDecoder(topology.schema(), limits.maxDepth(), options)
                        .withNonFinite())
            .toList();
    try {
      this.usual = from != null ? find(from) : sources.size() == 1 ? sources.get(0) : null;
    } catch (ValueException e) {
      throw new UsageException("--from: " + e.getMessage());
    }
  }

  /** A line of a source's own data is read as that source would read it. */
  private static ReadOptions options(TopologySpec topology, String name) {
    for (ComponentSpec component : topology.components()) {
      if (component.name().equals(name) && component.kind() instanceof Kind.Read file) {
        return file.options();
      } else if (component.name().equals(name)
          && component.kind() instanceof Kind.KafkaRead topic) {
        return topic.options();
      }
    }
    return ReadOptions.DEFAULT;
  }

  InputTuple parse(InputLines.Line line) throws ValueException {
    if (line.problem() != null) {
      throw new ValueException(line.problem());
    }
    Matcher named = NAMED.matcher(line.text());
    boolean hasName = named.matches();
    InputStreamInfo source = hasName ? find(named.group(1)) : usual;
    if (source == null) {
      throw new ValueException(
          "the bolt has several inputs: start the line with one of "
              + choices()
              + ", or use --from");
    }
    return new InputTuple(
        source,
        tasks[source.index()],
        decoders
            .get(source.index())
            .record(source.stream(), hasName ? named.group(2) : line.text()));
  }

  /** What can be typed, in words. */
  String help() {
    StringBuilder help = new StringBuilder("type a tuple as JSON, or 'tick'; Ctrl-D ends");
    for (InputStreamInfo source : sources) {
      help.append("\n  ")
          .append(fullName(source))
          .append(' ')
          .append(source.stream().columnNames());
    }
    return help.toString();
  }

  private InputStreamInfo find(String name) throws ValueException {
    List<InputStreamInfo> found =
        sources.stream()
            .filter(
                source ->
                    name.equals(fullName(source))
                        || name.equals(source.component())
                        || name.equals(source.stream().name())
                        || name.equals(source.stream().wireName()))
            .toList();
    if (found.size() != 1) {
      throw new ValueException(
          "'"
              + name
              + "' names "
              + (found.isEmpty() ? "no input" : "several inputs")
              + " of '"
              + tried.component().name()
              + "'; use one of "
              + choices());
    }
    return found.get(0);
  }

  private String choices() {
    return sources.stream().map(TupleParser::fullName).collect(Collectors.joining(", "));
  }

  private static String fullName(InputStreamInfo source) {
    return source.component() + "/" + source.stream().name();
  }
}
