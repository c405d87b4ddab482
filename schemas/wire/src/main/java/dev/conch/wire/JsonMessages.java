package dev.conch.wire;

import dev.conch.streams.internal.Containers;
import dev.conch.wire.FromChild.ErrorReport;
import dev.conch.wire.FromChild.Log;
import dev.conch.wire.FromChild.Metric;
import dev.conch.wire.FromChild.Pid;
import dev.conch.wire.FromChild.Reply;
import dev.conch.wire.FromChild.Stray;
import dev.conch.wire.FromChild.Sync;
import dev.conch.wire.internal.Excerpts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives a child's parsed JSON its meaning. */
final class JsonMessages {
  private JsonMessages() {}

  static FromChild read(@Nullable Object json) throws BrokenFrameException {
    Map<?, ?> message = object(json, "a message");
    if (!(message.get("command") instanceof String command)) {
      return pid(message);
    }
    return switch (command) {
      case "reply" -> reply(message);
      case "emit" -> Reply.of(emit(message));
      case "refuse" ->
          Reply.of(
              new Emit(
                  stream(message),
                  List.of(),
                  anchors(message.get("anchors")),
                  message.get("id"),
                  0,
                  false,
                  text(message)));
      case "ack" -> Reply.ack(Ids.parse(message.get("id")));
      case "fail" -> Reply.fail(Ids.parse(message.get("id")));
      case "sync" -> new Sync();
      case "finish" -> Reply.finish();
      case "log" ->
          new Log(
              message.get("level") instanceof Long level ? level.intValue() : Log.INFO,
              text(message));
      case "error" ->
          new ErrorReport(
              text(message), message.get("retry") == null ? null : anchors(message.get("retry")));
      case "metrics" -> new Metric(String.valueOf(message.get("name")), message.get("params"));
      default -> new Stray("ignored the unknown command '" + Excerpts.clip(command) + "'");
    };
  }

  private static FromChild pid(Map<?, ?> message) throws BrokenFrameException {
    // A language with only one kind of number may write 4711.0, which Storm takes.
    if (!(message.get("pid") instanceof Number number)) {
      throw new BrokenFrameException("a message has neither a 'command' nor a numeric 'pid'");
    }
    long pid = number.longValue();
    if (message.get("conch") instanceof Map<?, ?> answer) {
      return new Pid(
          pid,
          isTrue(answer, "batch") ? Form.BATCHED : Form.EXTENDED,
          isTrue(answer, "state"),
          count(answer, "concurrency"),
          isTrue(answer, "nonFinite"));
    }
    return new Pid(pid, Form.CLASSIC);
  }

  @SuppressWarnings("unchecked")
  private static Emit emit(Map<?, ?> message) {
    Object task = message.get("task");
    int target = task instanceof Long number && number == number.intValue() ? number.intValue() : 0;
    boolean direct = task != null && !task.equals(0L);
    List<@Nullable Object> values = List.of();
    String refusal = null;
    if (direct && target == 0) {
      refusal = "'task' must be a task id";
    } else if (message.get("tuple") instanceof List<?> list) {
      values = (List<@Nullable Object>) list;
    } else {
      refusal = "'tuple' must be an array of values";
    }
    boolean needTaskIds = !direct && !Objects.equals(message.get("need_task_ids"), false);
    return new Emit(
        stream(message),
        values,
        anchors(message.get("anchors")),
        message.get("id"),
        target,
        needTaskIds,
        refusal);
  }

  private static Reply reply(Map<?, ?> message) throws BrokenFrameException {
    List<EmitGroup> groups = new ArrayList<>();
    for (Object group : array(message.get("groups"), "groups")) {
      groups.add(group(object(group, "a group")));
    }
    return new Reply(
        EmitGroup.interleave(groups, integers(message, "order")),
        Ids.ofRanges(integers(message, "ack")),
        Ids.ofRanges(integers(message, "fail")),
        count(message, "worked"),
        isTrue(message, "finished"),
        message.get("state") == null ? null : JsonHandshakes.string(message, "state"),
        Ids.ofRanges(integers(message, "applied")),
        isTrue(message, "commit"));
  }

  private static EmitGroup group(Map<?, ?> group) throws BrokenFrameException {
    int count = count(group, "count");
    List<List<?>> columns = new ArrayList<>();
    for (Object column : array(group.get("columns"), "columns")) {
      columns.add(
          column instanceof Map<?, ?> reference && reference.get("input") != null
              ? Collections.nCopies(Math.max(0, count), new InputValue(count(reference, "input")))
              : array(column, "columns"));
    }
    return new EmitGroup(
        stream(group),
        count,
        columns,
        groupAnchors(group, count),
        array(group.get("ids"), "ids"),
        count(group, "task"),
        isTrue(group, "need_task_ids"));
  }

  private static List<List<Long>> groupAnchors(Map<?, ?> group, int count)
      throws BrokenFrameException {
    Object each = group.get("anchors");
    Object runs = group.get("anchorRuns");
    Object first = group.get("anchorsFrom");
    if ((each == null ? 0 : 1) + (runs == null ? 0 : 1) + (first == null ? 0 : 1) > 1) {
      throw new BrokenFrameException(
          "a group has more than one of 'anchors', 'anchorRuns' and 'anchorsFrom'");
    } else if (runs != null) {
      return CompactAnchors.runs(integers(group, "anchorRuns"), count);
    } else if (first instanceof Long id) {
      return CompactAnchors.from(id, count);
    } else if (first != null) {
      throw new BrokenFrameException("'anchorsFrom' must be an integer");
    }
    List<?> written = array(each, "anchors");
    List<List<Long>> anchors = new ArrayList<>(written.size());
    for (int i = 0; i < written.size(); i++) {
      // The emits of one input share their list.
      boolean repeated = i > 0 && Objects.equals(written.get(i), written.get(i - 1));
      anchors.add(repeated ? anchors.get(i - 1) : anchors(written.get(i)));
    }
    return anchors;
  }

  private static List<Long> anchors(@Nullable Object anchors) {
    if (anchors instanceof Long id) {
      return List.of(id);
    }
    List<?> ids = Containers.list(anchors);
    if (ids == null) {
      return anchors == null ? List.of() : List.of(Ids.parse(anchors));
    }
    List<Long> parsed = new ArrayList<>(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      parsed.add(Ids.parse(ids.get(i)));
    }
    return parsed;
  }

  private static String stream(Map<?, ?> message) {
    return Excerpts.clip(Objects.toString(message.get("stream"), ""));
  }

  private static String text(Map<?, ?> message) {
    return Objects.toString(message.get("msg"), "");
  }

  static boolean isTrue(Map<?, ?> message, String key) {
    return Objects.equals(message.get(key), true);
  }

  static int count(Map<?, ?> message, String key) throws BrokenFrameException {
    Object value = message.get(key);
    if (value == null) {
      return 0;
    } else if (value instanceof Long number && number == number.intValue()) {
      return number.intValue();
    }
    throw new BrokenFrameException("'" + key + "' must be an integer");
  }

  static long[] integers(Map<?, ?> message, String key) throws BrokenFrameException {
    List<?> list = array(message.get(key), key);
    long[] integers = new long[list.size()];
    for (int i = 0; i < integers.length; i++) {
      if (!(list.get(i) instanceof Long number)) {
        throw new BrokenFrameException("'" + key + "' must hold integers");
      }
      integers[i] = number;
    }
    return integers;
  }

  static List<?> array(@Nullable Object value, String key) throws BrokenFrameException {
    if (value == null) {
      return List.of();
    } else if (value instanceof List<?> list) {
      return list;
    }
    throw new BrokenFrameException("'" + key + "' must be an array");
  }

  static Map<?, ?> object(@Nullable Object value, String what) throws BrokenFrameException {
    if (value instanceof Map<?, ?> map) {
      return map;
    }
    throw new BrokenFrameException(what + " is not a JSON object");
  }
}
