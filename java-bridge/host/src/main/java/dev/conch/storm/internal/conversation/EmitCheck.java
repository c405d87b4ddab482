package dev.conch.storm.internal.conversation;

import dev.conch.streams.Column;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.streams.ValueException;
import dev.conch.streams.internal.Conformer;
import dev.conch.wire.Emit;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.InputValue;
import dev.conch.wire.Offer;
import dev.conch.wire.Weigher;
import dev.conch.wire.internal.PackedColumn;
import dev.conch.wire.internal.PackedEmits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds a child's emits to the streams that its component declares. */
public final class EmitCheck {
  private static final String DEFAULT_STREAM = "default";
  private static final int EMIT_WEIGHT = 128;

  private final Map<String, StreamSchema> outputs = new HashMap<>();
  private final List<String> declared;
  private final Conformer conformer;
  private final Weigher weigher;
  private final References references;
  private boolean undeclaredAllowed;

  public EmitCheck(Offer offer, Weigher weigher) {
    offer.outputs().forEach(stream -> outputs.put(stream.wireName(), stream));
    StreamSchema unnamed =
        outputs.size() == 1 ? offer.outputs().get(0) : outputs.get(DEFAULT_STREAM);
    if (unnamed != null) {
      outputs.put("", unnamed);
      outputs.put(DEFAULT_STREAM, unnamed);
    }
    if (offer.timers().isPresent()) {
      outputs.put(InputStreamInfo.TIMER_STREAM, InputStreamInfo.SET_TIMER);
    }
    this.declared = offer.outputs().stream().map(StreamSchema::wireName).toList();
    this.conformer = new Conformer(offer.schema());
    this.weigher = weigher;
    this.references = new References(offer);
  }

  void allowUndeclared() {
    undeclaredAllowed = true;
  }

  /**
   * Gives the emit's values their Storm types, in place, and returns its stream's name on the wire.
   */
  public String check(Emit emit) throws ValueException {
    return check(emit, null);
  }

  /** The same for a bolt's emit, which may refer to the values of its only anchor. */
  public String check(Emit emit, @Nullable InputTuple anchor) throws ValueException {
    StreamSchema stream = outputs.get(emit.stream());
    if (stream == null && undeclaredAllowed) {
      stream =
          StreamSchema.untyped(
              emit.stream().isEmpty() ? DEFAULT_STREAM : emit.stream(),
              IntStream.rangeClosed(1, emit.values().size()).mapToObj(n -> "field" + n).toList());
    }
    if (stream == null) {
      throw new ValueException(
          "the component declares "
              + (declared.isEmpty() ? "no stream" : "only the streams " + declared));
    }
    if (emit.refusal() != null) {
      throw new ValueException(emit.refusal());
    }
    List<@Nullable Object> values = emit.values();
    Conformer.requireWidth(stream, values);
    for (int i = 0; i < values.size(); i++) {
      Column column = stream.columns().get(i);
      Object value = values.get(i);
      try {
        Object checked =
            value instanceof InputValue reference
                ? resolve(column.type(), reference, anchor)
                : check(column.type(), value);
        if (checked != value) {
          values.set(i, checked);
        }
      } catch (ValueException e) {
        throw e.within(column.name());
      }
    }
    return stream.wireName();
  }

  /** The stream's name on the wire, or null unless all the values are right just as they are. */
  @Nullable String check(PackedEmits emits) {
    StreamSchema stream = outputs.get(emits.stream);
    List<PackedColumn> columns = emits.rows.columns();
    if (stream == null || stream.columns().size() != columns.size()) {
      return null;
    }
    for (int i = 0; i < columns.size(); i++) {
      Type type = stream.columns().get(i).type();
      type = type instanceof Type.OptionalOf optional ? optional.element() : type;
      if (type != Type.Scalar.ANY
          && type != (columns.get(i).hasStrings() ? Type.Scalar.STRING : Type.Scalar.LONG)) {
        return null;
      }
    }
    return stream.wireName();
  }

  private @Nullable Object check(Type type, @Nullable Object value) throws ValueException {
    if (type == Type.Scalar.ANY && weigher.isUsual(value)) {
      return value;
    }
    Object conformed = conformer.conform(type, value);
    weigher.check(conformed);
    return conformed;
  }

  private @Nullable Object resolve(Type type, InputValue reference, @Nullable InputTuple anchor)
      throws ValueException {
    Object value = references.find(reference, anchor);
    Type from =
        Objects.requireNonNull(anchor).source().stream().columns().get(reference.column()).type();
    return references.survives(from, type, value) ? value : check(type, References.asSent(value));
  }

  /** About how many bytes an emit takes, whether or not it is good. */
  long weight(Emit emit) {
    StreamSchema stream = outputs.get(emit.stream());
    try {
      return stream != null && stream.columns().size() == emit.values().size()
          ? EMIT_WEIGHT + weigher.weigh(stream, emit.values())
          : EMIT_WEIGHT;
    } catch (ValueException e) {
      return EMIT_WEIGHT;
    }
  }

  /** The name on the wire of the stream that an emit means, or null if that is not declared. */
  @Nullable String streamOf(Emit emit) {
    StreamSchema stream = outputs.get(emit.stream());
    return stream == null ? null : stream.wireName();
  }

  /** The error for an emit that is not passed on. */
  String refusal(Emit emit, Exception cause, boolean showValues) {
    StreamSchema stream = outputs.get(emit.stream());
    String name =
        stream != null ? stream.name() : emit.stream().isEmpty() ? DEFAULT_STREAM : emit.stream();
    return "refused an emit on stream '"
        + name
        + "': "
        + (cause instanceof ValueException bad
            ? bad.message(showValues)
            : Objects.toString(cause.getMessage(), cause.toString()));
  }
}
