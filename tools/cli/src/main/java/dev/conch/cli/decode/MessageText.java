package dev.conch.cli.decode;

import com.fasterxml.jackson.core.JsonFactory;
import dev.conch.streams.StreamSchema;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.Ids;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.Limits;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import dev.conch.wire.internal.JsonValues;
import dev.conch.wire.internal.StateText;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts a message into words, a line for each thing that it says, alike in both forms. */
final class MessageText {
  private static final JsonFactory JSON = JsonValues.factory(Limits.DEFAULT.maxDepth());
  private static final List<String> LEVELS = List.of("trace", "debug", "info", "warn", "error");

  private final Consumer<String> lines;
  private final boolean showSettings;

  MessageText(Consumer<String> lines, boolean showSettings) {
    this.lines = lines;
    this.showSettings = showSettings;
  }

  void describe(ToChild message) {
    if (message instanceof ToChild.Handshake handshake) {
      handshake(handshake);
    } else if (message instanceof ToChild.Batch batch) {
      long id = batch.firstId();
      for (InputTuple tuple : batch.tuples()) {
        tuple(id++, tuple);
      }
    } else if (message instanceof ToChild.State state) {
      state("restore", state.text());
    } else if (message instanceof ToChild.TaskIds ids) {
      lines.accept("task ids " + ids.tasks());
    } else if (message instanceof ToChild.Request request) {
      request.acks().forEach(id -> lines.accept("ack " + json(id)));
      request.fails().forEach(id -> lines.accept("fail " + json(id)));
      if (request.room() > 0 || (request.acks().isEmpty() && request.fails().isEmpty())) {
        lines.accept("next, room for " + request.room());
      }
    } else if (message instanceof ToChild.Activation activation) {
      lines.accept(activation.active() ? "activate" : "deactivate");
    } else {
      lines.accept("heartbeat");
    }
  }

  void describe(FromChild message) {
    if (message instanceof FromChild.Reply reply) {
      reply(reply);
    } else if (message instanceof FromChild.Pid pid) {
      lines.accept(
          "pid "
              + pid.pid()
              + (pid.form() == Form.BATCHED ? ", batched" : ", classic")
              + (pid.state() ? ", keeps state" : "")
              + (pid.concurrency() > 1 ? ", concurrency " + pid.concurrency() : ""));
    } else if (message instanceof FromChild.Log log) {
      boolean known = log.level() >= 0 && log.level() < LEVELS.size();
      text("log " + (known ? LEVELS.get(log.level()) : "level " + log.level()), log.text());
    } else if (message instanceof FromChild.ErrorReport error) {
      text(error.retry() == null ? "error" : "error, retry " + error.retry(), error.text());
    } else if (message instanceof FromChild.Metric metric) {
      lines.accept("metric " + metric.name() + " " + json(metric.params()));
    } else if (message instanceof FromChild.Stray stray) {
      text("stray", stray.text());
    } else {
      lines.accept("sync");
    }
  }

  private void handshake(ToChild.Handshake handshake) {
    Offer offer = handshake.offer();
    String form = offer.batch() ? "offers batches" : "offers the classic form";
    lines.accept("handshake, " + (offer.equals(Offer.NONE) ? "with no offer" : form));
    for (InputStreamInfo input : offer.inputs()) {
      lines.accept("  input " + input.component() + "/" + fields(input.stream()));
    }
    offer.outputs().forEach(output -> lines.accept("  output " + fields(output)));
    offer
        .tables()
        .forEach(
            (name, table) ->
                lines.accept("  table " + name + ": " + table.record() + " by " + table.key()));
    if (offer.state() != null) {
      lines.accept("  state by " + (offer.state().isEmpty() ? "any key" : offer.state()));
    }
    if (showSettings) {
      lines.accept("  pidDir " + handshake.pidDir());
      for (String key : handshake.context().keySet().stream().sorted().toList()) {
        lines.accept("  context " + key + " " + json(handshake.context().get(key)));
      }
      for (String key : handshake.conf().keySet().stream().sorted().toList()) {
        lines.accept("  setting " + key + " " + json(handshake.conf().get(key)));
      }
    }
  }

  private static String fields(StreamSchema stream) {
    return stream.wireName() + " " + stream.columnNames();
  }

  private void tuple(long id, InputTuple tuple) {
    String stream = tuple.source().stream().wireName();
    lines.accept(
        stream.equals(InputStreamInfo.TICK_STREAM)
            ? "tick " + id
            : "tuple %s from %s/%s, task %s: %s"
                .formatted(
                    id, tuple.source().component(), stream, tuple.task(), json(tuple.values())));
  }

  private void reply(FromChild.Reply reply) {
    reply.emits().forEach(this::emit);
    if (reply.state() != null) {
      state("set", reply.state());
    }
    if (!reply.applied().isEmpty()) {
      lines.accept("applied " + reply.applied().spell());
    }
    if (!reply.fails().isEmpty()) {
      lines.accept("fail " + reply.fails().spell());
    }
    if (!reply.acks().isEmpty()) {
      lines.accept("ack " + reply.acks().spell());
    }
    if (reply.worked() != 0) {
      lines.accept("worked " + reply.worked());
    }
    if (reply.finished()) {
      lines.accept("finished");
    }
    if (reply.commit()) {
      lines.accept("commit");
    }
    if (reply.equals(new FromChild.Reply(List.of(), Ids.NONE, Ids.NONE, 0, false))) {
      lines.accept("empty reply");
    }
  }

  private void state(String verb, String text) {
    try {
      List<StateText.Change> changes = StateText.read(text, StateText.DEEPEST);
      for (StateText.Change change : changes) {
        String key = StateText.keyText(change.key());
        lines.accept(
            change.value() == null ? "remove " + key : verb + " " + key + ": " + change.value());
      }
      if (changes.isEmpty()) {
        lines.accept(verb + " nothing");
      }
    } catch (BrokenFrameException e) {
      text("broken state", e.message(true));
    }
  }

  private void emit(Emit emit) {
    String details =
        (emit.stream().isEmpty() ? "" : " to " + emit.stream())
            + (emit.task() == 0 ? "" : ", task " + emit.task())
            + (emit.anchors().isEmpty() ? "" : ", anchors " + emit.anchors())
            + (emit.id() == null ? "" : ", id " + json(emit.id()))
            + (emit.needTaskIds() ? ", asks for task ids" : "");
    if (emit.refusal() == null) {
      lines.accept("emit" + details + ": " + json(emit.values()));
    } else {
      text("refused emit" + details, emit.refusal());
    }
  }

  /** Later lines are indented, so that none of them can pass for a message. */
  private void text(String label, String text) {
    String prefix = label + ": ";
    for (String line : text.stripTrailing().split("\n", -1)) {
      lines.accept(prefix + line);
      prefix = "  ";
    }
  }

  private static String json(@Nullable Object value) {
    return JsonValues.text(JSON, value);
  }
}
