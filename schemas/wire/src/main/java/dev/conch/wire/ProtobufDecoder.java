package dev.conch.wire;

import com.google.protobuf.Value;
import dev.conch.wire.FromChild.Reply;
import dev.conch.wire.proto.Proto;
import dev.conch.wire.proto.Proto.ChildMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a child's messages in the protobuf framing. */
final class ProtobufDecoder implements Decoder {
  private final VarintFrames<ChildMessage> frames;
  private final int maxDepth;

  ProtobufDecoder(Limits limits) {
    this.frames = new VarintFrames<>(ChildMessage.parser(), limits);
    this.maxDepth = limits.maxDepth();
  }

  @Override
  public void feed(byte[] bytes, int length, Consumer<FromChild> messages)
      throws BrokenFrameException {
    frames.feed(
        bytes,
        length,
        message -> {
          if (message.hasMetric()) {
            List<@Nullable Object> params = plain(message.getMetric().getParametersList());
            messages.accept(
                new FromChild.Metric(
                    message.getMetric().getName(), params.size() == 1 ? params.get(0) : params));
          }
          if (!message.hasMetric() || message.getKindCase() != ChildMessage.KindCase.KIND_NOT_SET) {
            messages.accept(read(message));
          }
        });
  }

  @Override
  public void end(Consumer<FromChild> messages) throws BrokenFrameException {
    frames.end();
  }

  private FromChild read(ChildMessage message) throws BrokenFrameException {
    return switch (message.getKindCase()) {
      case REPLY -> reply(message.getReply());
      case EMIT -> Reply.of(emit(message.getEmit()));
      case REFUSE -> Reply.of(refusal(message.getRefuse()));
      case ACK -> Reply.ack(Ids.parse(message.getAck().getId()));
      case FAIL -> Reply.fail(Ids.parse(message.getFail().getId()));
      case SYNC -> new FromChild.Sync();
      case FINISH -> Reply.finish();
      case LOG -> new FromChild.Log(message.getLog().getLevelValue(), message.getLog().getText());
      case ERROR ->
          new FromChild.ErrorReport(
              message.getError().getText(),
              message.getError().hasRetry()
                  ? anchors(message.getError().getRetry().getIdsList())
                  : null);
      case PID ->
          new FromChild.Pid(
              message.getPid().getPid(),
              !message.getPid().hasConch()
                  ? Form.CLASSIC
                  : message.getPid().getConch().getBatch() ? Form.BATCHED : Form.EXTENDED,
              message.getPid().getConch().getState(),
              message.getPid().getConch().getConcurrency());
      case KIND_NOT_SET -> new FromChild.Stray("ignored a message of an unknown kind");
    };
  }

  private Emit emit(Proto.Emit emit) throws BrokenFrameException {
    return new Emit(
        emit.getStream(),
        Variants.read(emit.getValuesList(), maxDepth),
        anchors(emit.getAnchorsList()),
        emit.getId().isEmpty() ? null : emit.getId(),
        emit.getTask(),
        emit.getNeedTaskIds() && emit.getTask() == 0,
        null);
  }

  private static Emit refusal(Proto.Refuse refuse) {
    return new Emit(
        refuse.getStream(),
        List.of(),
        anchors(refuse.getAnchorsList()),
        refuse.getId().isEmpty() ? null : refuse.getId(),
        0,
        false,
        refuse.getText());
  }

  private static List<Long> anchors(List<String> ids) {
    return ids.stream().map(Ids::parse).toList();
  }

  private Reply reply(Proto.Reply reply) throws BrokenFrameException {
    List<EmitGroup> groups = new ArrayList<>();
    for (Proto.EmitGroup group : reply.getGroupsList()) {
      List<List<?>> columns = new ArrayList<>();
      for (Proto.Column column : group.getColumnsList()) {
        columns.add(Columns.read(column, maxDepth));
      }
      List<@Nullable Long> ids = new ArrayList<>(group.getIdsCount());
      group.getIdsList().forEach(id -> ids.add(id == 0 ? null : id));
      groups.add(
          new EmitGroup(
              group.getStream(),
              group.getCount(),
              columns,
              anchors(group),
              ids,
              group.getTask(),
              group.getNeedTaskIds()));
    }
    return new Reply(
        EmitGroup.interleave(groups, longs(reply.getOrderList())),
        Ids.ofRanges(longs(reply.getAckList())),
        Ids.ofRanges(longs(reply.getFailList())),
        reply.getWorked(),
        reply.getFinished(),
        reply.getState().isEmpty() ? null : reply.getState(),
        Ids.ofRanges(longs(reply.getAppliedList())),
        reply.getCommit());
  }

  private static List<List<Long>> anchors(Proto.EmitGroup group) throws BrokenFrameException {
    List<List<Long>> anchors = new ArrayList<>(group.getAnchorsCount());
    if (group.getAnchorCountsCount() == 0) {
      for (int i = 0; i < group.getAnchorsCount(); i++) {
        // The emits of one input share their list.
        boolean repeated = i > 0 && group.getAnchors(i) == group.getAnchors(i - 1);
        anchors.add(repeated ? anchors.get(i - 1) : List.of(group.getAnchors(i)));
      }
      return anchors;
    }
    if (group.getAnchorCountsList().stream().mapToLong(Integer::toUnsignedLong).sum()
        != group.getAnchorsCount()) {
      throw new BrokenFrameException(
          "a group's anchor counts do not add up to its " + group.getAnchorsCount() + " anchors");
    }
    int from = 0;
    for (int count : group.getAnchorCountsList()) {
      anchors.add(List.copyOf(group.getAnchorsList().subList(from, from + count)));
      from += count;
    }
    return anchors;
  }

  static long[] longs(List<? extends Number> numbers) {
    long[] longs = new long[numbers.size()];
    for (int i = 0; i < longs.length; i++) {
      longs[i] = numbers.get(i).longValue();
    }
    return longs;
  }

  private static List<@Nullable Object> plain(List<Value> values) {
    List<@Nullable Object> list = new ArrayList<>();
    values.forEach(value -> list.add(plain(value)));
    return list;
  }

  /**
   * A metric's parameter as JSON would give it: Storm's counting metrics take only whole numbers.
   */
  static @Nullable Object plain(Value value) {
    return switch (value.getKindCase()) {
      case NUMBER_VALUE ->
          value.getNumberValue() % 1 == 0 && Math.abs(value.getNumberValue()) < 0x1p63
              ? (Object) (long) value.getNumberValue()
              : (Object) value.getNumberValue();
      case STRING_VALUE -> value.getStringValue();
      case BOOL_VALUE -> value.getBoolValue();
      case LIST_VALUE -> plain(value.getListValue().getValuesList());
      case STRUCT_VALUE -> {
        Map<String, @Nullable Object> map = new HashMap<>();
        value.getStructValue().getFieldsMap().forEach((key, member) -> map.put(key, plain(member)));
        yield map;
      }
      case NULL_VALUE, KIND_NOT_SET -> null;
    };
  }
}
