package dev.conch.cli.workbench;

import dev.conch.files.records.JsonRecordDecoder;
import dev.conch.files.records.LinesReader;
import dev.conch.files.records.ReadOptions;
import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.wire.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The lines that a user feeds a bolt, leaving out blank ones. */
final class InputLines {
  /** A line's text, or else why it has none. */
  record Line(long number, String text, @Nullable String problem) {
    boolean isTick() {
      return text.equalsIgnoreCase("tick");
    }

    /** What follows the word {@code time}, unless that names the stream of a tuple. */
    @Nullable String time() {
      return text.matches("time\\s+[^\\s\\[{].*") ? text.substring("time".length()).strip() : null;
    }

    boolean isTuple() {
      return !isTick() && time() == null;
    }
  }

  private static final StreamSchema TEXT =
      StreamSchema.flatten(
          "line", "line", List.of(new Field("line", Type.Scalar.STRING)), Map.of());

  private final LinesReader reader;
  private final String name;
  private final Deque<Line> readAhead = new ArrayDeque<>();

  InputLines(InputStream in, String name) {
    this.reader =
        new LinesReader(in, TEXT, Schema.EMPTY, Limits.DEFAULT.maxDepth(), ReadOptions.DEFAULT);
    this.name = name;
  }

  boolean hasReadAhead() {
    return !readAhead.isEmpty();
  }

  /** The next line, or null at the end. */
  @Nullable Line next() throws UsageException {
    return readAhead.isEmpty() ? read() : readAhead.remove();
  }

  /**
   * The fields of the first tuple, which stays to be read: an object's keys, or names made up for
   * an array's values. Bad lines before it are reported.
   */
  List<String> firstFields(EventPrinter printer, boolean typed) throws UsageException {
    while (true) {
      if (typed) {
        printer.prompt();
      }
      Line line = read();
      printer.promptAnswered();
      if (line == null) {
        return List.of();
      } else if (!line.isTuple()) {
        readAhead.add(line);
        continue;
      }
      try {
        List<String> fields = fieldsOf(line);
        readAhead.add(line);
        return fields;
      } catch (ValueException e) {
        printer.problem(List.of(line.number()), "bad", String.valueOf(e.getMessage()));
      }
    }
  }

  private static List<String> fieldsOf(Line line) throws ValueException {
    if (line.problem() != null) {
      throw new ValueException(line.problem());
    }
    Object row = new JsonRecordDecoder(Schema.EMPTY, Limits.DEFAULT.maxDepth()).parse(line.text());
    if (row instanceof Map<?, ?> object) {
      return object.keySet().stream().map(String::valueOf).toList();
    } else if (row instanceof List<?> array) {
      return IntStream.rangeClosed(1, array.size()).mapToObj(n -> "field" + n).toList();
    }
    throw new ValueException("expected an object, an array or 'tick'");
  }

  private @Nullable Line read() throws UsageException {
    try {
      for (List<@Nullable Object> row = reader.read(); row != null; row = reader.read()) {
        String text = Objects.toString(row.get(0), "").strip();
        if (!text.isEmpty()) {
          return new Line(reader.line(), text, null);
        }
      }
      return null;
    } catch (ValueException e) {
      return new Line(reader.line(), "", e.getMessage());
    } catch (IOException e) {
      throw UsageException.unreadable(name, e);
    }
  }
}
