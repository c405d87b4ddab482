package dev.conch.topology.files.records;

import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.ValueException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows below a header. */
public final class CsvReader implements RecordReader {
  private final LineScanner lines;
  private final StreamSchema stream;
  private final CellParser parser;
  private @Nullable CsvHeader header;

  /** How far a stray quote reached. Following another over the same lines would be quadratic. */
  private long strayQuoteEnd;

  public CsvReader(InputStream in, StreamSchema stream, Schema schema, int maxDepth) {
    this.lines = new LineScanner(in);
    this.stream = stream;
    this.parser = new CellParser(schema, maxDepth);
  }

  @Override
  public @Nullable List<@Nullable Object> read() throws IOException, ValueException {
    if (header == null) {
      header = CsvHeader.find(lines, stream);
    }
    while (header != null && lines.next()) {
      if (!header.dialect().isEmptyRow(lines)) {
        return parse(header, cells(header));
      }
    }
    return null;
  }

  private List<@Nullable String> cells(CsvHeader header) throws IOException, ValueException {
    CsvDialect dialect = header.dialect();
    if (lines.firstLine() >= strayQuoteEnd && !dialect.completeRow(lines)) {
      throw strayQuote(
          new ValueException("a quote is not closed, or its row is over " + LineScanner.LIMIT));
    }
    String row = lines.text();
    List<@Nullable String> cells;
    try {
      cells = dialect.split(row);
    } catch (ValueException e) {
      throw strayQuote(e);
    }
    if (!header.fits(cells.size())) {
      throw strayQuote(
          new ValueException(
              "the header has %d cells, but this row has %d"
                  .formatted(header.names().size(), cells.size())));
    }
    return cells;
  }

  /** A broken row may have swallowed good ones, so all but its first line are read again. */
  private ValueException strayQuote(ValueException problem) {
    strayQuoteEnd = Math.max(strayQuoteEnd, lines.lastLine());
    lines.retract();
    return problem;
  }

  private List<@Nullable Object> parse(CsvHeader header, List<@Nullable String> cells)
      throws ValueException {
    List<Integer> places = header.places();
    List<@Nullable Object> values = new ArrayList<>(places.size());
    for (int i = 0; i < places.size(); i++) {
      int place = places.get(i);
      String cell = place == CsvHeader.ABSENT ? null : cells.get(place);
      values.add(parser.parse(stream.columns().get(i), cell));
    }
    return values;
  }

  @Override
  public long line() {
    return lines.firstLine();
  }

  @Override
  public long position() {
    return lines.position();
  }
}
