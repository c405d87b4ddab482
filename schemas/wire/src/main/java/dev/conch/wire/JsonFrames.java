package dev.conch.wire;

import static dev.conch.wire.BrokenFrameException.quoting;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.conch.wire.internal.Excerpts;
import dev.conch.wire.internal.JsonReader;
import dev.conch.wire.internal.JsonValues;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds JSON messages in either side's output: in a child's, among whatever else it prints. */
final class JsonFrames {
  interface Sink {
    void message(@Nullable Object json) throws BrokenFrameException;

    default void stray(String text) {}
  }

  private static final int TERMINATOR_BYTES = "\r\nend\r\n".length();
  private static final int SHOWN_BYTES = 120;
  private static final int LARGEST_DECODED_AT_ONCE = 1 << 20;

  /** Text that waited for the end of a frame is handed on at once, and could fill the heap. */
  private static final int MAX_STRAY_LINES = 1000;

  /**
   * The levels that a reply puts around a value, and one so that the emit's check gets to speak.
   */
  private static final int ENVELOPE_DEPTH = 6;

  private static final Pattern PROTOCOL_TEXT =
      Pattern.compile("(\"command\"|'command'|[{,]\\s*command)\\s*:");

  private final Limits limits;
  private final boolean allowsStrayText;
  private final JsonReader reader;
  private final JsonFactory factory;
  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private final ReadBuffer buffer;
  private CharBuffer decoded = CharBuffer.allocate(0);
  private int frameStart;
  private int lineStart;
  private String strayBefore = "";
  private BrokenFrameException.@Nullable Place strayPlace;

  JsonFrames(Limits limits, boolean allowsStrayText) {
    this(limits, allowsStrayText, (key, depth) -> false);
  }

  JsonFrames(Limits limits, boolean allowsStrayText, JsonReader.Encoded encoded) {
    this.reader =
        new JsonReader(limits.maxDepth() + ENVELOPE_DEPTH, JsonValues::usualFraction, encoded);
    this.allowsStrayText = allowsStrayText;
    this.limits = limits;
    this.buffer = new ReadBuffer(limits);
    JsonFactory strict = JsonValues.factory(limits.maxDepth() + ENVELOPE_DEPTH);
    this.factory = allowsStrayText ? lenient(strict) : strict;
  }

  /** Storm's own host reads these spellings, which scripts with no JSON library write. */
  private static JsonFactory lenient(JsonFactory strict) {
    return new JsonFactoryBuilder(strict)
        .enable(
            JsonReadFeature.ALLOW_SINGLE_QUOTES,
            JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
            JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
            JsonReadFeature.ALLOW_TRAILING_COMMA)
        .build();
  }

  void feed(byte[] bytes, int length, Sink messages) throws BrokenFrameException {
    int scanned = buffer.size();
    buffer.append(bytes, length);
    int size = buffer.size();
    try {
      for (int end = buffer.indexOf('\n', scanned, size);
          end >= 0;
          end = buffer.indexOf('\n', end + 1, size)) {
        checkLength(end);
        line(end, messages);
        lineStart = end + 1;
      }
      checkLength(size);
    } catch (BrokenFrameException e) {
      throw buffer.place(e, frameStart);
    }
    buffer.drop(frameStart);
    lineStart -= frameStart;
    frameStart = 0;
  }

  private void checkLength(int end) throws BrokenFrameException {
    if (end - frameStart - TERMINATOR_BYTES > limits.maxFrameBytes()) {
      throw limits.tooLarge();
    }
  }

  void end(Sink messages) throws BrokenFrameException {
    int size = buffer.size();
    String rest = text(frameStart, size);
    if (allowsStrayText ? PROTOCOL_TEXT.matcher(rest).find() : !rest.isBlank()) {
      throw buffer.place(
          quoting("the output ends within a message", excerpt(frameStart, size)), frameStart);
    }
    stray(frameStart, size, messages);
  }

  private void line(int end, Sink messages) throws BrokenFrameException {
    boolean betweenFrames = lineStart == frameStart;
    if (isEndMarker(end) && !betweenFrames) {
      frame(frameStart, lineStart, messages);
      strayBefore = "";
    } else if (isEndMarker(end) && !strayBefore.isEmpty()) {
      // A lone "end" is a print. After other text it closes a message, which must not go missing.
      throw quoting("a message is not a JSON object", strayBefore).at(strayPlace);
    } else if (allowsStrayText && betweenFrames && buffer.indexOf('{', lineStart, end) < 0) {
      stray(lineStart, end, messages);
      strayBefore = isEndMarker(end) ? "" : excerpt(lineStart, end);
      strayPlace = buffer.placeOf(lineStart);
    } else {
      return;
    }
    frameStart = end + 1;
  }

  private boolean isEndMarker(int end) {
    byte[] bytes = buffer.bytes();
    int length = end - lineStart;
    return (length == 3 || (length == 4 && bytes[end - 1] == '\r'))
        && bytes[lineStart] == 'e'
        && bytes[lineStart + 1] == 'n'
        && bytes[lineStart + 2] == 'd';
  }

  private void frame(int from, int to, Sink messages) throws BrokenFrameException {
    if (to - from - 1 > limits.maxFrameBytes()) {
      throw limits.tooLarge();
    }
    Object json;
    try {
      json = parse(from, to);
    } catch (BrokenFrameException broken) {
      int start = startOfLastObject(from, to);
      // Skipping a damaged emit and taking the ack behind it would lose a tuple.
      if (!allowsStrayText || start <= from || PROTOCOL_TEXT.matcher(text(from, start)).find()) {
        throw broken;
      }
      stray(from, start, messages);
      json = parse(start, to);
    }
    try {
      messages.message(json);
    } catch (BrokenFrameException e) {
      throw new BrokenFrameException(e.message(false), e.message(true) + ": " + excerpt(from, to));
    }
  }

  private @Nullable Object parse(int from, int to) throws BrokenFrameException {
    Object usual = reader.read(buffer.bytes(), from, to);
    if (usual != null) {
      return usual;
    }
    try (JsonParser in = parser(from, to)) {
      in.nextToken();
      Object json = JsonValues.read(in);
      if (in.nextToken() != null) {
        throw new JsonParseException(in, "More text follows the value");
      }
      return json;
    } catch (CharacterCodingException e) {
      throw buffer.place(
          quoting("a message is not valid UTF-8", excerpt(from, to)), firstMalformed(from, to));
    } catch (IOException e) {
      String why =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
      if (why.startsWith("Document nesting depth")) {
        throw new BrokenFrameException(
            "a value is nested deeper than " + limits.maxDepth() + " levels (conch.max.depth)");
      }
      String cause =
          Excerpts.clip(why).replaceFirst("(?s)( \\(start marker|, from `|: enable `).*", "");
      throw buffer.place(
          new BrokenFrameException(
              "a message is not valid JSON (" + Excerpts.withoutInput(why) + ")",
              "a message is not valid JSON (" + cause + "): " + excerpt(from, to)),
          whereParsingFailed(e, from, to));
    }
  }

  /**
   * Parses characters: Jackson's byte parser lets overlong forms and encoded surrogates through.
   */
  private JsonParser parser(int from, int to) throws IOException {
    if (to - from > LARGEST_DECODED_AT_ONCE) {
      // Decoded at once, the text would take twice the frame's size again.
      return factory.createParser(
          new InputStreamReader(
              new ByteArrayInputStream(buffer.bytes(), from, to - from), utf8.reset()));
    }
    if (decoded.capacity() < to - from) {
      decoded = CharBuffer.allocate(Math.min(2 * (to - from), LARGEST_DECODED_AT_ONCE));
    }
    CoderResult result =
        utf8.reset()
            .decode(ByteBuffer.wrap(buffer.bytes(), from, to - from), decoded.clear(), true);
    if (result.isError()) {
      result.throwException();
    }
    return factory.createParser(decoded.array(), 0, decoded.position());
  }

  /** Matches braces backwards, since the text in front of the message can be anything. */
  private int startOfLastObject(int from, int to) {
    byte[] bytes = buffer.bytes();
    int depth = 0;
    boolean inString = false;
    for (int i = to - 1; i >= from; i--) {
      if (bytes[i] == '"') {
        // Going backwards, a quote that opens a string never has a backslash before it.
        inString = !inString || (i > from && bytes[i - 1] == '\\');
      } else if (!inString && bytes[i] == '}') {
        depth++;
      } else if (!inString && bytes[i] == '{' && --depth == 0) {
        return i;
      }
    }
    return -1;
  }

  private void stray(int from, int to, Sink messages) {
    Iterator<String> lines = text(from, to).lines().filter(line -> !line.isBlank()).iterator();
    for (int i = 0; i < MAX_STRAY_LINES && lines.hasNext(); i++) {
      messages.stray(Excerpts.clip(lines.next()));
    }
    if (lines.hasNext()) {
      messages.stray("(left out more lines of standard output)");
    }
  }

  private int firstMalformed(int from, int to) {
    ByteBuffer bytes = ByteBuffer.wrap(buffer.bytes(), from, to - from);
    CharBuffer ignored = CharBuffer.allocate(SHOWN_BYTES);
    utf8.reset();
    while (utf8.decode(bytes, ignored, true).isOverflow()) {
      ignored.clear();
    }
    return bytes.position();
  }

  /** The index of the byte that Jackson stopped at. It counts characters. */
  private int whereParsingFailed(IOException failure, int from, int to) {
    if (!(failure instanceof JsonProcessingException json) || json.getLocation() == null) {
      return from;
    }
    long characters = json.getLocation().getCharOffset();
    int at = from;
    for (; at < to - 1; at++) {
      int next = buffer.bytes()[at] & 0xFF;
      // A continuation byte adds no character, and a sequence of four bytes is two.
      characters -= (next & 0xC0) == 0x80 ? 0 : next >= 0xF0 ? 2 : 1;
      if (characters < 0) {
        break;
      }
    }
    return at;
  }

  private String text(int from, int to) {
    return new String(buffer.bytes(), from, to - from, UTF_8);
  }

  private String excerpt(int from, int to) {
    String shown =
        text(from, Math.min(to, from + SHOWN_BYTES)).strip().replaceAll("\\p{Cntrl}+", " ");
    return to - from > SHOWN_BYTES ? shown + "..." : shown;
  }
}
