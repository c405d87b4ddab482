package dev.conch.wire.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import dev.conch.streams.Decimal;
import dev.conch.streams.internal.Containers;
import dev.conch.wire.InputValue;
import dev.conch.wire.Weigher;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tuple values to and from JSON, with no loss. */
public final class JsonValues {
  /**
   * The 29 bits that a double has and a float lacks, and their value halfway between two floats.
   */
  private static final long BELOW_FLOAT = 0x1FFFFFFFL;

  private static final long HALF_A_FLOAT = 0x10000000L;

  private static final int USUAL_DEPTH = 4;

  private JsonValues() {}

  /** A factory for {@link #read} and {@link #write}. The caller bounds the length of the text. */
  public static JsonFactory factory(int maxDepth) {
    return JsonFactory.builder()
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(maxDepth)
                .maxStringLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .build())
        .streamWriteConstraints(
            StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
        // Map keys are users' data: without bound, and free to collide.
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        // NaN, Infinity and -Infinity, as Python writes them.
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
        .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
        .build();
  }

  /**
   * Reads the value at the parser's current token, for a {@link Conformer} to finish. Integers are
   * Long or BigInteger. Fractions are Double, or BigDecimal where a double would overflow or could
   * round to the wrong float.
   */
  public static @Nullable Object read(JsonParser in) throws IOException {
    JsonToken token = in.currentToken();
    if (token == null) {
      throw new JsonParseException(in, "Unexpected end of input");
    }
    Object root = begin(in, token);
    if (token.isStructStart()) {
      fill(in, requireNonNull(root));
    }
    return root;
  }

  /** A loop: the JIT takes long over a recursion, since it copies the parser into every level. */
  @SuppressWarnings("unchecked") // As begin made them.
  private static void fill(JsonParser in, Object root) throws IOException {
    ArrayDeque<Object> outer = new ArrayDeque<>(USUAL_DEPTH);
    Object open = root;
    String key = "";
    while (open != null) {
      JsonToken token = in.nextToken();
      if (token == JsonToken.FIELD_NAME) {
        key = in.currentName();
      } else if (token.isStructEnd()) {
        open = outer.pollLast();
      } else {
        Object value = begin(in, token);
        if (open instanceof ArrayList<?> list) {
          ((ArrayList<@Nullable Object>) list).add(value);
        } else {
          HashMap<String, @Nullable Object> map = (HashMap<String, @Nullable Object>) open;
          int size = map.size();
          map.put(key, value);
          if (map.size() == size) {
            throw new JsonParseException(in, "Duplicate key '" + key + "'");
          }
        }
        if (token.isStructStart()) {
          outer.addLast(open);
          open = value;
        }
      }
    }
  }

  /** A scalar, or a list or map that is still empty. */
  private static @Nullable Object begin(JsonParser in, JsonToken token) throws IOException {
    return switch (token) {
      case VALUE_STRING -> in.getText();
      case VALUE_NUMBER_INT ->
          in.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? in.getBigIntegerValue()
              : (Object) in.getLongValue();
      case VALUE_NUMBER_FLOAT -> fraction(in);
      case VALUE_TRUE -> true;
      case VALUE_FALSE -> false;
      case VALUE_NULL -> null;
      case START_ARRAY -> new ArrayList<>();
      case START_OBJECT -> new HashMap<>();
      default -> throw new JsonParseException(in, "Unexpected " + token);
    };
  }

  /** For a {@link JsonReader}: the number as {@link #read} gives it, if that is a Double. */
  public static @Nullable Object usualFraction(String text) {
    double value = NumberInput.parseDouble(text, true);
    return Double.isInfinite(value) || isBetweenFloats(value) ? null : value;
  }

  private static boolean isBetweenFloats(double value) {
    return (Double.doubleToRawLongBits(value) & BELOW_FLOAT) == HALF_A_FLOAT;
  }

  private static Object fraction(JsonParser in) throws IOException {
    double value = in.getDoubleValue();
    boolean overflowed =
        Double.isInfinite(value) && !in.getText().endsWith("y") && !in.getText().endsWith("F");
    if (overflowed || isBetweenFloats(value)) {
      try {
        return new BigDecimal(in.getText());
      } catch (NumberFormatException e) {
        throw new JsonParseException(in, "Exponent out of range", e);
      }
    }
    return value;
  }

  /**
   * Writes a value that {@link Weigher} accepts. Bytes, instants and a {@link Decimal} are strings.
   */
  public static void write(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value instanceof String text) {
      out.writeString(text);
    } else if (value == null) {
      out.writeNull();
    } else if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      out.writeNumber(((Number) value).longValue());
    } else if (value instanceof Double number) {
      out.writeNumber(number);
    } else if (value instanceof Float number) {
      out.writeNumber(number);
    } else if (value instanceof Decimal) {
      out.writeString(value.toString());
    } else if (value instanceof Number) {
      out.writeNumber(value.toString());
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof byte[] bytes) {
      base64(out, bytes);
    } else {
      writeOther(out, value);
    }
  }

  /** Has a generator write NaN and the infinities as Python does, and not as strings. */
  public static JsonGenerator withNonFinite(JsonGenerator out) {
    return out.disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS.mappedFeature());
  }

  /** The value as JSON text, by a {@link #factory}. */
  public static String text(JsonFactory json, @Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = withNonFinite(json.createGenerator(text))) {
      write(out, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** What {@link #read} gives for the value's {@link #text}. */
  public static @Nullable Object roundTrip(JsonFactory json, @Nullable Object value) {
    try (JsonParser in = json.createParser(text(json, value))) {
      in.nextToken();
      return read(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void base64(JsonGenerator out, byte[] bytes) throws IOException {
    if (out instanceof UTF8JsonGenerator) {
      // Nothing in it needs escaping.
      byte[] text = Base64.getEncoder().encode(bytes);
      out.writeRawUTF8String(text, 0, text.length);
    } else {
      out.writeString(Base64.getEncoder().encodeToString(bytes));
    }
  }

  @SuppressWarnings("JavaUtilDate") // Java bolts emit them, and java.sql.Date has no toInstant.
  private static void writeOther(JsonGenerator out, Object value) throws IOException {
    Collection<?> elements = Containers.collection(value);
    Map<?, ?> map = Containers.map(value);
    if (elements != null) {
      out.writeStartArray();
      for (Object element : elements) {
        write(out, element);
      }
      out.writeEndArray();
    } else if (map != null) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName(String.valueOf(entry.getKey()));
        write(out, entry.getValue());
      }
      out.writeEndObject();
    } else if (value instanceof SerializedString json) {
      // A side table's column, which is JSON already.
      out.writeRawValue(json.getValue());
    } else if (value instanceof InputValue reference) {
      write(out, Map.of("input", reference.column()));
    } else if (value.getClass().isArray()) {
      out.writeStartArray();
      for (int i = 0; i < Array.getLength(value); i++) {
        write(out, Array.get(value, i));
      }
      out.writeEndArray();
    } else {
      out.writeString(
          value instanceof Date date
              ? Instant.ofEpochMilli(date.getTime()).toString()
              : value.toString());
    }
  }
}
