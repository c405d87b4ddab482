package dev.conch.cli.letters;

import dev.conch.cli.VarOption;
import dev.conch.cli.console.Logging;
import dev.conch.cli.inspect.Query;
import dev.conch.kafka.DeadLetterTopics;
import dev.conch.kafka.SourceSettings;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.internal.yaml.Suggestions;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologyFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code conch dead-letters}: lists them, or sends them back. */
@Command(
    name = "dead-letters",
    description = "Lists the records that a Kafka source has set aside, or sends them back.")
public final class DeadLettersCommand extends Query {
  enum Format {
    TEXT,
    JSON
  }

  @Parameters(index = "0", paramLabel = "TOPOLOGY", description = "The topology file.")
  private Path file;

  @Parameters(index = "1", paramLabel = "SOURCE", description = "A Kafka source.")
  private String source;

  @Mixin private VarOption vars = new VarOption();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  private Format format = Format.TEXT;

  @Option(names = "--replay", description = "Send each back, once, to the topic that it came from.")
  private boolean replay;

  @Option(
      names = "--no-transaction",
      description = "For brokers that allow none. A replay that is cut short may then repeat some.")
  private boolean noTransaction;

  @Override
  protected int answer(PrintWriter out) throws InvalidFileException, IOException {
    if (noTransaction && !replay) {
      throw wrongUsage("--no-transaction applies only to --replay");
    }
    Logging.install(false);
    SourceSettings settings = settings();
    try (LetterReport report =
        format == Format.JSON ? new JsonLetters(out, replay) : new TextLetters(out, replay)) {
      report.end(
          replay
              ? DeadLetterTopics.replay(settings, !noTransaction, report::add)
              : DeadLetterTopics.list(settings, report::add));
    }
    return ExitCode.OK;
  }

  private SourceSettings settings() throws InvalidFileException {
    Map<String, SourceSettings> sources = new LinkedHashMap<>();
    for (ComponentSpec component : TopologyFile.load(file, vars.values()).components()) {
      if (component.kind() instanceof Kind.KafkaRead read) {
        sources.put(component.name(), read.settings());
      }
    }
    SourceSettings settings = sources.get(source);
    if (settings == null) {
      throw wrongUsage(
          sources.isEmpty()
              ? file + " has no Kafka source with brokers; if they are a variable, pass --var"
              : "'%s' is not a Kafka source; %s"
                  .formatted(source, Suggestions.fix(source, sources.keySet())));
    }
    return settings;
  }
}
