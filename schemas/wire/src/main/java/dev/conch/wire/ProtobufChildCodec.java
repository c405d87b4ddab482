package dev.conch.wire;

import static dev.conch.wire.ProtobufDecoder.longs;

import com.fasterxml.jackson.core.JsonParser;
import com.google.protobuf.ListValue;
import com.google.protobuf.NullValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.conch.wire.internal.Excerpts;
import dev.conch.wire.internal.JsonValues;
import dev.conch.wire.proto.Proto;
import dev.conch.wire.proto.Proto.ChildMessage;
import dev.conch.wire.proto.Proto.HostMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The child's side of the protobuf framing. */
final class ProtobufChildCodec extends ChildCodec {
  private static final Proto.Signal SIGNAL = Proto.Signal.getDefaultInstance();

  private final VarintFrames<HostMessage> frames =
      new VarintFrames<>(HostMessage.parser(), READ_LIMITS);

  @Override
  public void feed(byte[] bytes, int length, Consumer<ToChild> messages)
      throws BrokenFrameException {
    frames.feed(
        bytes,
        length,
        frame -> {
          ToChild message = read(frame);
          if (message != null) {
            messages.accept(message);
          }
        });
  }

  @Override
  public void end() throws BrokenFrameException {
    frames.end();
  }

  /** Null for a kind that this version does not know. */
  private @Nullable ToChild read(HostMessage message) throws BrokenFrameException {
    return switch (message.getKindCase()) {
      case BATCH -> batch(message.getBatch());
      case TUPLE -> tuple(message.getTuple());
      case REQUEST ->
          request(
              message.getRequest().getRoom(),
              longs(message.getRequest().getAckList()),
              longs(message.getRequest().getFailList()));
      case STATE -> new ToChild.State(message.getState().getText());
      case NEXT -> new ToChild.Request(1, List.of(), List.of());
      case ACK -> new ToChild.Request(0, List.of(message.getAck().getId()), List.of());
      case FAIL -> new ToChild.Request(0, List.of(), List.of(message.getFail().getId()));
      case TASK_IDS -> new ToChild.TaskIds(List.copyOf(message.getTaskIds().getTasksList()));
      case HEARTBEAT -> new ToChild.Heartbeat(Ids.UNKNOWN, message.getHeartbeat().getFlush());
      case ACTIVATE -> new ToChild.Activation(true);
      case DEACTIVATE -> new ToChild.Activation(false);
      case HANDSHAKE -> inputs.learn(handshake(message.getHandshake()));
      case KIND_NOT_SET -> null;
    };
  }

  private ToChild tuple(Proto.Tuple tuple) throws BrokenFrameException {
    return inputs.tuple(
        classicIds.read(tuple.getId()),
        tuple.getComponent(),
        tuple.getStream(),
        tuple.getTask(),
        Variants.read(tuple.getValuesList(), READ_LIMITS.maxDepth()));
  }

  private ToChild batch(Proto.Batch batch) throws BrokenFrameException {
    List<ReceivedInputs.Group> groups = new ArrayList<>();
    for (Proto.InputGroup group : batch.getGroupsList()) {
      List<List<?>> columns = new ArrayList<>();
      for (Proto.Column column : group.getColumnsList()) {
        columns.add(Columns.read(column, READ_LIMITS.maxDepth()));
      }
      groups.add(
          new ReceivedInputs.Group(group.getInput(), group.getTask(), group.getCount(), columns));
    }
    return inputs.batch(batch.getId(), groups, longs(batch.getOrderList()));
  }

  private static ToChild.Handshake handshake(Proto.Handshake handshake)
      throws BrokenFrameException {
    if (handshake.getJson().isEmpty()) {
      return protoshellHandshake(handshake);
    }
    try (JsonParser in =
        JsonValues.factory(READ_LIMITS.maxDepth()).createParser(handshake.getJson())) {
      in.nextToken();
      return JsonHandshakes.read(JsonMessages.object(JsonValues.read(in), "the handshake"));
    } catch (IOException e) {
      throw BrokenFrameException.quoting(
          "the handshake is not valid JSON", Excerpts.clip(e.getMessage()));
    }
  }

  private static ToChild.Handshake protoshellHandshake(Proto.Handshake handshake) {
    Map<String, @Nullable Object> conf = new HashMap<>();
    handshake.getConfigMap().forEach((key, value) -> conf.put(key, ProtobufDecoder.plain(value)));
    Proto.Context context = handshake.getContext();
    Map<String, String> components = new HashMap<>();
    context.getTaskComponentsMap().forEach((task, name) -> components.put(task.toString(), name));
    return new ToChild.Handshake(
        conf,
        handshake.getPidDir(),
        Map.of(
            "taskid",
            (long) context.getTaskId(),
            "componentid",
            context.getComponentId(),
            "task->component",
            components),
        Offer.NONE);
  }

  @Override
  void writePlain(FromChild message, ByteArrayOutputStream bytes) throws IOException {
    ChildMessage.Builder out = ChildMessage.newBuilder();
    if (message instanceof FromChild.Pid pid) {
      out.getPidBuilder().setPid((int) pid.pid());
      if (pid.form() != Form.CLASSIC) {
        out.getPidBuilder()
            .getConchBuilder()
            .setVersion(Offer.VERSION)
            .setBatch(pid.form() == Form.BATCHED)
            .setState(pid.state())
            .setConcurrency(pid.concurrency() > 1 ? pid.concurrency() : 0);
      }
    } else if (message instanceof FromChild.Log log) {
      out.getLogBuilder().setText(log.text()).setLevelValue(log.level());
    } else if (message instanceof FromChild.Stray stray) {
      out.getLogBuilder().setText(stray.text()).setLevelValue(FromChild.Log.INFO);
    } else if (message instanceof FromChild.ErrorReport error) {
      out.getErrorBuilder().setText(error.text());
      if (error.retry() != null) {
        out.getErrorBuilder()
            .getRetryBuilder()
            .addAllIds(error.retry().stream().map(String::valueOf).toList());
      }
    } else if (message instanceof FromChild.Metric metric) {
      out.getMetricBuilder().setName(metric.name()).addParameters(parameter(metric.params()));
    } else {
      out.setSync(SIGNAL);
    }
    out.build().writeDelimitedTo(bytes);
  }

  private static Value parameter(@Nullable Object value) {
    Value.Builder out = Value.newBuilder();
    if (value == null) {
      out.setNullValue(NullValue.NULL_VALUE);
    } else if (value instanceof Number number) {
      out.setNumberValue(number.doubleValue());
    } else if (value instanceof Boolean flag) {
      out.setBoolValue(flag);
    } else if (value instanceof List<?> list) {
      ListValue.Builder elements = out.getListValueBuilder();
      list.forEach(element -> elements.addValues(parameter(element)));
    } else if (value instanceof Map<?, ?> map) {
      Struct.Builder members = out.getStructValueBuilder();
      map.forEach((key, member) -> members.putFields(key.toString(), parameter(member)));
    } else {
      out.setStringValue(value.toString());
    }
    return out.build();
  }

  @Override
  void writeReply(FromChild.Reply reply, ByteArrayOutputStream bytes) throws IOException {
    Proto.Reply.Builder out =
        Proto.Reply.newBuilder().setWorked(reply.worked()).setFinished(reply.finished());
    ReplyGroups sorted = new ReplyGroups(reply.emits());
    sorted.groups().forEach(group -> out.addGroups(group(group)));
    IntStream.of(sorted.order()).forEach(out::addOrder);
    LongStream.of(reply.acks().ranges()).forEach(out::addAck);
    LongStream.of(reply.fails().ranges()).forEach(out::addFail);
    LongStream.of(reply.applied().ranges()).forEach(out::addApplied);
    out.setState(Objects.toString(reply.state(), "")).setCommit(reply.commit());
    ChildMessage.newBuilder().setReply(out).build().writeDelimitedTo(bytes);
  }

  private static Proto.EmitGroup.Builder group(ReplyGroups.Group group) {
    Emit first = group.first();
    Proto.EmitGroup.Builder out =
        Proto.EmitGroup.newBuilder()
            .setStream(first.stream())
            .setCount(group.emits().size())
            .setTask(first.task())
            .setNeedTaskIds(first.needTaskIds());
    for (int column = 0; column < first.values().size(); column++) {
      out.addColumns(Columns.write(group.column(column)));
    }
    boolean counted =
        group.any(emit -> emit.anchors().size() != 1)
            && group.any(emit -> !emit.anchors().isEmpty());
    boolean tracked = group.any(emit -> emit.id() != null);
    for (Emit emit : group.emits()) {
      for (int i = 0; i < emit.anchors().size(); i++) {
        out.addAnchors(emit.anchors().get(i));
      }
      if (counted) {
        out.addAnchorCounts(emit.anchors().size());
      }
      if (tracked) {
        out.addIds(emit.id() == null ? 0 : Ids.parse(emit.id()));
      }
    }
    return out;
  }

  @Override
  void writeEmit(Emit emit, List<String> anchors, ByteArrayOutputStream bytes) throws IOException {
    Proto.Emit.Builder out =
        Proto.Emit.newBuilder()
            .setId(Objects.toString(emit.id(), ""))
            .setStream(emit.stream())
            .addAllValues(Variants.write(emit.values()))
            .addAllAnchors(anchors)
            .setTask(emit.task())
            .setNeedTaskIds(emit.needTaskIds());
    ChildMessage.newBuilder().setEmit(out).build().writeDelimitedTo(bytes);
  }

  @Override
  void writeRefusal(Emit emit, String reason, List<?> anchors, ByteArrayOutputStream bytes)
      throws IOException {
    Proto.Refuse.Builder out =
        Proto.Refuse.newBuilder()
            .setId(Objects.toString(emit.id(), ""))
            .setStream(emit.stream())
            .setText(reason);
    anchors.forEach(anchor -> out.addAnchors(anchor.toString()));
    ChildMessage.newBuilder().setRefuse(out).build().writeDelimitedTo(bytes);
  }

  @Override
  void writeOutcome(boolean acked, String id, ByteArrayOutputStream bytes) throws IOException {
    Proto.TupleId.Builder tuple = Proto.TupleId.newBuilder().setId(id);
    ChildMessage.Builder out = ChildMessage.newBuilder();
    (acked ? out.setAck(tuple) : out.setFail(tuple)).build().writeDelimitedTo(bytes);
  }

  @Override
  void writeFinish(ByteArrayOutputStream bytes) throws IOException {
    ChildMessage.newBuilder().setFinish(SIGNAL).build().writeDelimitedTo(bytes);
  }
}
