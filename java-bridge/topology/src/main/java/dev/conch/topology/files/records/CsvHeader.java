package dev.conch.topology.files.records;

import dev.conch.streams.Column;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The row that names a stream's columns.
 *
 * @param places for each of the stream's columns, its place among the names, or {@link #ABSENT}
 */
record CsvHeader(CsvDialect dialect, List<String> names, List<Integer> places) {
  static final int ABSENT = -1;

  private static final int MAX_TITLE_ROWS = 20;
  private static final int MAX_HEADER_BYTES = 1 << 20;
  private static final Pattern SPACING = Pattern.compile("[\\s\\h_-]+");
  private static final List<CsvDialect> DIALECTS =
      ",;\t|".chars().mapToObj(separator -> new CsvDialect((char) separator, false)).toList();

  /** Reads up to the first row that has every required column. An empty file has no header. */
  static @Nullable CsvHeader find(LineScanner lines, StreamSchema stream) throws IOException {
    String nearest = null;
    long mostFound = -1;
    int rows = 0;
    while (rows <= MAX_TITLE_ROWS && lines.next()) {
      if (DIALECTS.stream().anyMatch(dialect -> dialect.isEmptyRow(lines))) {
        continue;
      }
      rows++;
      long found = 0;
      String problem;
      try {
        CsvHeader header = bestReading(lines, stream);
        found = header.found();
        List<String> missing = header.missing(stream);
        if (missing.isEmpty()) {
          header.dialect.completeRow(lines);
          return new CsvHeader(header.dialect.forHeader(lines.text()), header.names, header.places);
        }
        problem =
            "expected a header with %s, got %s"
                .formatted(String.join(", ", missing), CellParser.quote(lines.text()));
      } catch (ValueException e) {
        problem = e.getMessage();
      }
      if (found > mostFound) {
        mostFound = found;
        nearest = "line " + lines.firstLine() + ": " + problem;
      }
    }
    if (nearest != null) {
      throw new IOException(nearest);
    }
    return null;
  }

  /** Whether a row of so many cells fits. It may leave out the nameless columns at the end. */
  boolean fits(int cells) {
    return cells == names.size()
        || (cells < names.size()
            && names.subList(cells, names.size()).stream().allMatch(String::isBlank));
  }

  /** The row as a header, by the separator that finds the most columns. */
  private static CsvHeader bestReading(LineScanner lines, StreamSchema stream)
      throws IOException, ValueException {
    String firstLine = lines.text();
    if (lines.length() > MAX_HEADER_BYTES) {
      throw new ValueException("the header is larger than the limit of 1 MiB");
    }
    CsvHeader best = match(DIALECTS.get(0), List.of(), stream, lines.firstLine());
    for (CsvDialect plain : DIALECTS) {
      CsvDialect dialect = plain.forHeader(firstLine);
      List<String> names = names(dialect, lines);
      CsvHeader header = match(dialect, names, stream, lines.firstLine());
      if (header.found() > best.found()) {
        best = header;
      }
    }
    return best;
  }

  private static List<String> names(CsvDialect dialect, LineScanner lines) throws IOException {
    try {
      dialect.completeRow(lines);
      return dialect.split(lines.text()).stream().map(name -> name == null ? "" : name).toList();
    } catch (ValueException e) {
      // Quotes seldom make sense by the wrong separator.
      return List.of();
    } finally {
      lines.retract();
    }
  }

  private static CsvHeader match(
      CsvDialect dialect, List<String> names, StreamSchema stream, long line) throws IOException {
    List<String> exact = stream.columnNames();
    List<Integer> places = new ArrayList<>();
    for (Column column : stream.columns()) {
      List<Integer> found = placesOf(names, column.name()::equals);
      if (found.isEmpty()) {
        String full = loose(column.name());
        // The members of a stream that is one record need no prefix.
        String brief =
            stream.fields().size() == 1 ? loose(column.path().get(column.path().size() - 1)) : full;
        found =
            placesOf(
                names,
                name ->
                    !exact.contains(name)
                        && (loose(name).equals(full) || loose(name).equals(brief)));
      }
      if (found.size() > 1) {
        throw new IOException(
            "line %d: columns %d and %d of the header both name the field '%s'"
                .formatted(line, found.get(0) + 1, found.get(1) + 1, column.name()));
      }
      places.add(found.isEmpty() ? ABSENT : found.get(0));
    }
    return new CsvHeader(dialect, names, places);
  }

  private static List<Integer> placesOf(List<String> names, Predicate<String> wanted) {
    return IntStream.range(0, names.size()).filter(i -> wanted.test(names.get(i))).boxed().toList();
  }

  private static String loose(String name) {
    return SPACING.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  private long found() {
    return places.stream().filter(place -> place != ABSENT).count();
  }

  /** The required columns that are absent. A row with no column at all lacks them all. */
  private List<String> missing(StreamSchema stream) {
    List<String> missing = new ArrayList<>();
    for (int i = 0; i < places.size(); i++) {
      Column column = stream.columns().get(i);
      if (places.get(i) == ABSENT
          && (!(column.type() instanceof Type.OptionalOf) || found() == 0)) {
        missing.add("'" + column.name() + "'");
      }
    }
    return missing;
  }
}
