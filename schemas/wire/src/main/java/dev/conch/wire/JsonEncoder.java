package dev.conch.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.conch.wire.internal.JsonBuffer;
import dev.conch.wire.internal.JsonValues;
import dev.conch.wire.internal.PackedInputs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the host's messages in Storm's multilang framing. */
final class JsonEncoder implements Encoder {
  static final JsonFactory FACTORY =
      JsonValues.factory(Limits.DEFAULT.maxDepth()).setRootValueSeparator(null);
  static final SerializedString END = new SerializedString("\nend\n");

  // The keys that come with every classic tuple are encoded once.
  private static final SerializedString ID = new SerializedString("id");
  private static final SerializedString COMPONENT = new SerializedString("comp");
  private static final SerializedString STREAM = new SerializedString("stream");
  private static final SerializedString TASK = new SerializedString("task");
  private static final SerializedString TUPLE = new SerializedString("tuple");

  /** A batch is handed on in pieces that fit the processor's cache. */
  private static final int PIECE_BYTES = 32 << 10;

  private final JsonBuffer json = new JsonBuffer();

  @Override
  public void encode(ToChild message, Form form, ByteArrayOutputStream bytes) {
    if (message instanceof ToChild.Batch batch && form == Form.BATCHED) {
      batch(batch, bytes);
    } else if (message instanceof ToChild.Heartbeat beat && form == Form.BATCHED && !beat.flush()) {
      batch(new ToChild.Batch(beat.id(), List.of()), bytes);
    } else {
      other(message, form, bytes);
    }
  }

  private static void other(ToChild message, Form form, ByteArrayOutputStream bytes) {
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      if (form != Form.BATCHED) {
        // ASCII survives a client that decodes by its locale, or each read on its own.
        out.setHighestNonEscapedChar(127);
      }
      if (!(message instanceof ToChild.Handshake)) {
        JsonValues.withNonFinite(out);
      }
      if (message instanceof ToChild.Batch batch) {
        long id = batch.firstId();
        for (InputTuple tuple : batch.tuples()) {
          tuple(
              out,
              id++,
              tuple.source().component(),
              tuple.source().stream().wireName(),
              tuple.task(),
              tuple.values());
        }
      } else if (message instanceof ToChild.Heartbeat heartbeat && heartbeat.flush()) {
        JsonValues.write(
            out,
            Map.of("command", "batch", "id", heartbeat.id(), "groups", List.of(), "flush", true));
        out.writeRaw(END);
      } else if (message instanceof ToChild.Heartbeat heartbeat) {
        tuple(
            out,
            heartbeat.id(),
            InputStreamInfo.SYSTEM_COMPONENT,
            "__heartbeat",
            InputStreamInfo.SYSTEM_TASK,
            List.of());
      } else {
        JsonValues.write(out, plain(message, form));
        out.writeRaw(END);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Object plain(ToChild message, Form form) {
    if (message instanceof ToChild.TaskIds ids) {
      return ids.tasks();
    } else if (message instanceof ToChild.Activation activation) {
      return Map.of("command", activation.active() ? "activate" : "deactivate");
    } else if (message instanceof ToChild.State state) {
      return Map.of("command", "state", "state", state.text());
    } else if (message instanceof ToChild.Request request) {
      return request(request, form);
    }
    return ((ToChild.Handshake) message).describe(Framing.JSON);
  }

  private static Object request(ToChild.Request request, Form form) {
    if (form == Form.BATCHED) {
      return Map.of(
          "command",
          "next",
          "room",
          request.room(),
          "ack",
          Ids.toRanges(request.acks()),
          "fail",
          Ids.toRanges(request.fails()));
    } else if (!request.acks().isEmpty()) {
      return Map.of("command", "ack", "id", request.acks().get(0));
    } else if (!request.fails().isEmpty()) {
      return Map.of("command", "fail", "id", request.fails().get(0));
    }
    return Map.of("command", "next");
  }

  private static void tuple(
      JsonGenerator out,
      long id,
      String component,
      String stream,
      int task,
      List<? extends @Nullable Object> values)
      throws IOException {
    out.writeStartObject();
    out.writeFieldName(ID);
    out.writeString(Long.toString(id));
    out.writeFieldName(COMPONENT);
    out.writeString(component);
    out.writeFieldName(STREAM);
    out.writeString(stream);
    out.writeFieldName(TASK);
    out.writeNumber(task);
    out.writeFieldName(TUPLE);
    out.writeStartArray();
    for (Object value : values) {
      JsonValues.write(out, value);
    }
    out.writeEndArray();
    out.writeEndObject();
    out.writeRaw(END);
  }

  private void batch(ToChild.Batch batch, ByteArrayOutputStream bytes) {
    json.clear();
    json.raw("{\"command\":\"batch\",\"id\":").integer(batch.firstId()).raw(",\"groups\":[");
    if (batch.tuples() instanceof PackedInputs packed) {
      for (PackedInputs.Group group : packed.groups()) {
        beginGroup(group.source().index(), group.task(), group.rows().size());
        handOn(bytes);
        group.rows().write(bytes);
        json.raw("]}");
      }
      json.raw(']');
    } else {
      groups(new InputGroups(batch.tuples()), bytes);
    }
    json.raw('}').raw(END.getValue());
    handOn(bytes);
  }

  private void beginGroup(int input, int task, int count) {
    json.separate().raw("{\"input\":").integer(input);
    json.key("task").integer(task).key("count").integer(count).key("columns").raw('[');
  }

  private void groups(InputGroups sorted, ByteArrayOutputStream bytes) {
    for (InputGroups.Group group : sorted.groups()) {
      beginGroup(group.key().input(), group.key().task(), group.rows().size());
      for (int column = 0; column < group.key().width(); column++) {
        json.separate();
        column(group.rows(), column, bytes);
      }
      json.raw("]}");
    }
    json.raw(']');
    int[] order = sorted.order();
    if (order.length > 0) {
      json.key("order").raw('[');
      for (int group : order) {
        json.separate().integer(group);
      }
      json.raw(']');
    }
  }

  private void column(List<List<@Nullable Object>> rows, int column, ByteArrayOutputStream bytes) {
    for (int row = 0; row < rows.size(); row++) {
      if (json.size() >= PIECE_BYTES) {
        handOn(bytes);
      }
      json.raw(row == 0 ? '[' : ',').value(rows.get(row).get(column));
    }
    json.raw(']');
  }

  private void handOn(ByteArrayOutputStream bytes) {
    bytes.write(json.bytes(), 0, json.size());
    json.clear();
  }
}
