package dev.conch.storm.internal.conversation;

import dev.conch.connector.Fault;
import dev.conch.connector.HeapSize;
import dev.conch.streams.ValueException;
import dev.conch.wire.Emit;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.ToChild;
import dev.conch.wire.internal.PackedEmits;
import dev.conch.wire.internal.PackedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Checks a bolt's emits, and finds their anchors. */
final class BoltEmits {
  private final BoltConversation conversation;
  private final HeldEmits held;
  private final RouteCheck routes;
  private List<Long> lastIds = List.of();
  private List<Input> lastAnchors = List.of();
  private boolean fromHandlers;

  BoltEmits(BoltConversation conversation, HeldEmits held, RouteCheck routes) {
    this.held = held;
    this.routes = routes;
    this.conversation = conversation;
  }

  /** Passes emits on, or fails the anchors of those that are bad. */
  void pass(List<Emit> emits, Pipeline child) {
    if (!(emits instanceof PackedEmits packed && routes.takesPackedRows() && pass(packed, child))) {
      emits.forEach(emit -> pass(emit, child));
    }
  }

  /** Passes those of each input on as one. If any is amiss, it passes none and returns false. */
  @SuppressWarnings("ReferenceEquality")
  private boolean pass(PackedEmits emits, Pipeline child) {
    String stream = conversation.emitCheck.check(emits);
    if (stream == null) {
      return false;
    }
    List<Effect.Output> outputs = new ArrayList<>();
    try {
      routes.check(stream, 0);
      for (int from = 0, to = 1; from < emits.size(); from = to++) {
        List<Long> ids = emits.anchors(from);
        while (to < emits.size() && emits.anchors(to) == ids) {
          to++;
        }
        PackedRows rows = emits.rows.subList(from, to);
        Emit first = new Emit(stream, rows.get(0), ids, null, 0, false, null);
        outputs.add(
            new Effect.Output(stream, first, anchors(ids, child), HeapSize.of(rows), null, rows));
      }
    } catch (ValueException | IllegalArgumentException e) {
      return false;
    }
    outputs.forEach(this::pass);
    return true;
  }

  /** Passes an emit on or, if it is bad, fails its anchors. */
  private void pass(Emit emit, Pipeline child) {
    try {
      pass(check(emit, child));
    } catch (ValueException | RuntimeException e) {
      refuse(emit, e, child);
    }
  }

  void pass(Effect.Output output) {
    List<Input> anchors = output.anchors();
    for (int i = 0; i < anchors.size(); i++) {
      Input anchor = anchors.get(i);
      anchor.emitted = true;
      anchor.madeByHandler += anchors.size() == 1 && !anchor.worked ? output.count() : 0;
      fromHandlers |= !anchor.tracked && !anchor.worked;
    }
    if (!conversation.worksInUnits()) {
      conversation.effects.add(output);
    } else if (output.emit().needTaskIds()) {
      List<Integer> tasks = new ArrayList<>();
      conversation.effects.add(new Effect.Route(output, tasks));
      held.add(new Effect.Output(output.stream(), output.emit(), anchors, output.bytes(), tasks));
    } else {
      held.add(output);
    }
  }

  void refuse(Emit emit, Exception cause, Pipeline child) {
    refuse(
        emit,
        emit.anchors().stream().map(child.held::get).filter(Objects::nonNull).toList(),
        cause,
        child);
    if (emit.needTaskIds()) {
      conversation.send(new ToChild.TaskIds(List.of()));
    }
  }

  void refuse(Emit emit, List<Input> anchors, Exception cause, Pipeline child) {
    if (conversation.excuses(emit, cause)) {
      return;
    }
    String refusal = conversation.refusal(emit, cause);
    conversation.report(Fault.Kind.REFUSED, refusal);
    for (Input anchor : anchors) {
      if (!anchor.refused) {
        child.held.refuse(anchor);
        conversation.verdicts.fail(anchor, refusal);
      }
    }
  }

  /** Whether the bolt has emitted for an untracked input before it had worked through it. */
  boolean comeFromHandlers() {
    return fromHandlers;
  }

  Effect.Output check(Emit emit, Pipeline child) throws ValueException {
    List<Input> anchors = anchors(emit.anchors(), child);
    String stream =
        conversation.emitCheck.check(emit, anchors.size() == 1 ? anchors.get(0).tuple : null);
    if (stream.equals(InputStreamInfo.TIMER_STREAM)) {
      routes.checkTimer(anchors);
    } else if (conversation.worksInUnits() || conversation.isStateful()) {
      routes.check(stream, emit.task());
    }
    return new Effect.Output(stream, emit, anchors, HeapSize.of(emit.values()), null);
  }

  /** The emits of one input follow one another, and share their list. */
  private List<Input> anchors(List<Long> ids, Pipeline child) throws ValueException {
    @SuppressWarnings("ReferenceEquality")
    boolean same = ids == lastIds;
    if (same) {
      return lastAnchors;
    }
    List<Input> anchors = new ArrayList<>(ids.size());
    for (long id : ids) {
      Input anchor = child.held.get(id);
      if (anchor != null) {
        anchors.add(anchor);
      } else if (!child.held.excuses(id)) {
        throw new ValueException("it has an unknown anchor: " + child.describeUnheld(id));
      }
    }
    lastIds = ids;
    lastAnchors = anchors;
    return anchors;
  }
}
