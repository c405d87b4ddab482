package dev.conch.wire;

import static dev.conch.wire.JsonMessages.array;
import static dev.conch.wire.JsonMessages.count;
import static dev.conch.wire.JsonMessages.integers;
import static dev.conch.wire.JsonMessages.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.conch.wire.internal.JsonValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The child's side of the JSON framing. */
final class JsonChildCodec extends ChildCodec {
  private final JsonFrames frames = new JsonFrames(READ_LIMITS, false);

  @Override
  public void feed(byte[] bytes, int length, Consumer<ToChild> messages)
      throws BrokenFrameException {
    frames.feed(
        bytes,
        length,
        json -> {
          ToChild message = read(json);
          if (message != null) {
            messages.accept(message);
          }
        });
  }

  @Override
  public void end() throws BrokenFrameException {
    frames.end(json -> {});
  }

  /** Null for a command that this version does not know. */
  private @Nullable ToChild read(@Nullable Object json) throws BrokenFrameException {
    if (json instanceof List<?> tasks) {
      long[] ids = integers(Map.of("task ids", tasks), "task ids");
      return new ToChild.TaskIds(Arrays.stream(ids).mapToObj(id -> (int) id).toList());
    }
    Map<?, ?> message = object(json, "a message");
    if (!(message.get("command") instanceof String command)) {
      return message.containsKey("tuple")
          ? tuple(message)
          : inputs.learn(JsonHandshakes.read(message));
    }
    return switch (command) {
      case "batch" ->
          Boolean.TRUE.equals(message.get("flush"))
              ? new ToChild.Heartbeat(Ids.UNKNOWN, true)
              : batch(message);
      case "next" ->
          request(
              message.containsKey("room") ? count(message, "room") : 1,
              integers(message, "ack"),
              integers(message, "fail"));
      case "state" -> new ToChild.State(JsonHandshakes.string(message, "state"));
      case "ack" -> new ToChild.Request(0, List.of(id(message)), List.of());
      case "fail" -> new ToChild.Request(0, List.of(), List.of(id(message)));
      case "activate" -> new ToChild.Activation(true);
      case "deactivate" -> new ToChild.Activation(false);
      default -> null;
    };
  }

  @SuppressWarnings("unchecked")
  private ToChild tuple(Map<?, ?> message) throws BrokenFrameException {
    String stream = Objects.toString(message.get("stream"), "default");
    int task = count(message, "task");
    if (task == InputStreamInfo.SYSTEM_TASK && stream.equals("__heartbeat")) {
      return new ToChild.Heartbeat(Ids.parse(message.get("id")));
    }
    return inputs.tuple(
        classicIds.read(id(message).toString()),
        Objects.toString(message.get("comp"), ""),
        stream,
        task,
        (List<@Nullable Object>) array(message.get("tuple"), "tuple"));
  }

  private ToChild batch(Map<?, ?> message) throws BrokenFrameException {
    List<ReceivedInputs.Group> groups = new ArrayList<>();
    for (Object entry : array(message.get("groups"), "groups")) {
      Map<?, ?> group = object(entry, "a group");
      List<List<?>> columns = new ArrayList<>();
      for (Object column : array(group.get("columns"), "columns")) {
        columns.add(array(column, "columns"));
      }
      groups.add(
          new ReceivedInputs.Group(
              count(group, "input"), count(group, "task"), count(group, "count"), columns));
    }
    return inputs.batch(Ids.parse(id(message)), groups, integers(message, "order"));
  }

  private static Object id(Map<?, ?> message) throws BrokenFrameException {
    Object id = message.get("id");
    if (id == null) {
      throw new BrokenFrameException("a message has no 'id'");
    }
    return id;
  }

  @Override
  void writePlain(FromChild message, ByteArrayOutputStream bytes) throws IOException {
    if (message instanceof FromChild.Stray stray) {
      bytes.writeBytes((stray.text() + "\n").getBytes(UTF_8));
      return;
    }
    JsonGenerator out = start(bytes);
    if (message instanceof FromChild.Pid pid) {
      out.writeNumberField("pid", pid.pid());
      if (pid.form() != Form.CLASSIC) {
        out.writeObjectFieldStart("conch");
        field(out, "version", Offer.VERSION);
        field(out, "batch", pid.form() == Form.BATCHED);
        if (pid.state()) {
          field(out, "state", true);
        }
        if (pid.nonFinite()) {
          field(out, "nonFinite", true);
        }
        if (pid.concurrency() > 1) {
          field(out, "concurrency", pid.concurrency());
        }
        out.writeEndObject();
      }
    } else if (message instanceof FromChild.Log log) {
      field(out, "command", "log");
      field(out, "msg", log.text());
      field(out, "level", log.level());
    } else if (message instanceof FromChild.ErrorReport error) {
      field(out, "command", "error");
      field(out, "msg", error.text());
      if (error.retry() != null) {
        field(out, "retry", error.retry());
      }
    } else if (message instanceof FromChild.Metric metric) {
      field(out, "command", "metrics");
      field(out, "name", metric.name());
      field(out, "params", metric.params());
    } else {
      field(out, "command", "sync");
    }
    finish(out);
  }

  @Override
  void writeReply(FromChild.Reply reply, ByteArrayOutputStream bytes) throws IOException {
    JsonGenerator out = start(bytes);
    field(out, "command", "reply");
    if (!reply.emits().isEmpty()) {
      ReplyGroups sorted = new ReplyGroups(reply.emits());
      out.writeArrayFieldStart("groups");
      for (ReplyGroups.Group group : sorted.groups()) {
        group(out, group);
      }
      out.writeEndArray();
      if (sorted.order().length > 0) {
        out.writeFieldName("order");
        out.writeArray(sorted.order(), 0, sorted.order().length);
      }
    }
    ranges(out, "ack", reply.acks());
    ranges(out, "fail", reply.fails());
    if (reply.worked() > 0) {
      field(out, "worked", reply.worked());
    }
    if (reply.finished()) {
      field(out, "finished", true);
    }
    if (reply.state() != null) {
      field(out, "state", reply.state());
    }
    ranges(out, "applied", reply.applied());
    if (reply.commit()) {
      field(out, "commit", true);
    }
    finish(out);
  }

  private static void group(JsonGenerator out, ReplyGroups.Group group) throws IOException {
    Emit first = group.first();
    out.writeStartObject();
    destination(out, first);
    field(out, "count", group.emits().size());
    out.writeArrayFieldStart("columns");
    for (int column = 0; column < first.values().size(); column++) {
      out.writeStartArray();
      for (Emit emit : group.emits()) {
        JsonValues.write(out, emit.values().get(column));
      }
      out.writeEndArray();
    }
    out.writeEndArray();
    if (group.any(emit -> !emit.anchors().isEmpty())) {
      out.writeArrayFieldStart("anchors");
      for (Emit emit : group.emits()) {
        List<Long> anchors = emit.anchors();
        JsonValues.write(
            out, anchors.isEmpty() ? null : anchors.size() == 1 ? anchors.get(0) : anchors);
      }
      out.writeEndArray();
    }
    if (group.any(emit -> emit.id() != null)) {
      out.writeArrayFieldStart("ids");
      for (Emit emit : group.emits()) {
        JsonValues.write(out, emit.id());
      }
      out.writeEndArray();
    }
    if (first.needTaskIds()) {
      field(out, "need_task_ids", true);
    }
    out.writeEndObject();
  }

  @Override
  void writeEmit(Emit emit, List<String> anchors, ByteArrayOutputStream bytes) throws IOException {
    JsonGenerator out = start(bytes);
    field(out, "command", "emit");
    destination(out, emit);
    field(out, "tuple", emit.values());
    tracking(out, emit, anchors);
    field(out, "need_task_ids", emit.needTaskIds());
    finish(out);
  }

  @Override
  void writeRefusal(Emit emit, String reason, List<?> anchors, ByteArrayOutputStream bytes)
      throws IOException {
    JsonGenerator out = start(bytes);
    field(out, "command", "refuse");
    destination(out, emit);
    field(out, "msg", reason);
    tracking(out, emit, anchors);
    finish(out);
  }

  @Override
  void writeOutcome(boolean acked, String id, ByteArrayOutputStream bytes) throws IOException {
    JsonGenerator out = start(bytes);
    field(out, "command", acked ? "ack" : "fail");
    field(out, "id", id);
    finish(out);
  }

  @Override
  void writeFinish(ByteArrayOutputStream bytes) throws IOException {
    JsonGenerator out = start(bytes);
    field(out, "command", "finish");
    finish(out);
  }

  private static void ranges(JsonGenerator out, String name, Ids ids) throws IOException {
    if (!ids.isEmpty()) {
      out.writeFieldName(name);
      out.writeArray(ids.ranges(), 0, ids.ranges().length);
    }
  }

  private static void destination(JsonGenerator out, Emit emit) throws IOException {
    if (!emit.stream().isEmpty()) {
      field(out, "stream", emit.stream());
    }
    if (emit.task() != 0) {
      field(out, "task", emit.task());
    }
  }

  private static void tracking(JsonGenerator out, Emit emit, List<?> anchors) throws IOException {
    if (!anchors.isEmpty()) {
      field(out, "anchors", anchors);
    }
    if (emit.id() != null) {
      field(out, "id", emit.id());
    }
  }

  private static JsonGenerator start(ByteArrayOutputStream bytes) throws IOException {
    JsonGenerator out = JsonValues.withNonFinite(JsonEncoder.FACTORY.createGenerator(bytes));
    out.writeStartObject();
    return out;
  }

  private static void field(JsonGenerator out, String name, @Nullable Object value)
      throws IOException {
    out.writeFieldName(name);
    JsonValues.write(out, value);
  }

  private static void finish(JsonGenerator out) throws IOException {
    out.writeEndObject();
    out.writeRaw(JsonEncoder.END);
    out.close();
  }
}
