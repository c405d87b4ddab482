package dev.conch.conformance.play;

import dev.conch.conformance.suite.Event;
import dev.conch.conformance.suite.Step;
import dev.conch.conformance.suite.TupleValues;
import dev.conch.storm.internal.conversation.EmitCheck;
import dev.conch.streams.ValueException;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.Ids;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.ToChild;
import dev.conch.wire.internal.StateText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a child was given and what it owes. Turns its messages into events, and holds them to the
 * rules that every case checks.
 */
final class ProtocolMonitor {
  private static final List<Integer> USUAL_TASKS = List.of(9);
  private static final int HIGHEST_LEVEL = 4;

  final ObservedEvents observed = new ObservedEvents();

  private final FixtureProcess fixture;
  private final EmitCheck emitCheck;
  private final Map<Long, InputTuple> open = new HashMap<>();
  private final Set<Object> usedIds = new HashSet<>();
  private final List<Object> tracked = new ArrayList<>();
  private final Deque<List<Integer>> taskAnswers = new ArrayDeque<>();

  private final List<FromChild.Reply> uncommitted = new ArrayList<>();

  /** The syncs that are owed: true for one that the case asked for, and so is an event. */
  private final Deque<Boolean> syncs = new ArrayDeque<>();

  // Not 1, so that a client that counts for itself does not pass.
  private long nextId = 17;
  private long firstOfCase = nextId;
  private long nextSystemId = -1;
  private long unworked;
  private int messages;
  private int taskAnswersSent;
  private boolean manualTasks;
  private boolean afterError;
  private boolean finished;

  ProtocolMonitor(FixtureProcess fixture) {
    this.fixture = fixture;
    this.emitCheck =
        new EmitCheck(fixture.offer, fixture.mode.framing().weigher(fixture.offer.limits()));
  }

  void beginCase() {
    firstOfCase = nextId;
    tracked.clear();
    answerTasksWith(new Step.Tasks(List.of(), false));
  }

  void answerTasksWith(Step.Tasks plan) {
    manualTasks = plan.manual();
    taskAnswers.clear();
    taskAnswers.addAll(plan.answers());
  }

  ToChild batch(List<InputTuple> tuples) {
    ToChild batch = new ToChild.Batch(nextId, List.copyOf(tuples));
    tuples.forEach(tuple -> open.put(nextId++, tuple));
    unworked += isBatched() ? tuples.size() : 0;
    return batch;
  }

  ToChild tick() {
    unworked += isBatched() ? 1 : 0;
    InputStreamInfo ticks = fixture.offer.inputs().get(fixture.offer.inputs().size() - 1);
    return new ToChild.Batch(
        nextSystemId--, List.of(new InputTuple(ticks, InputStreamInfo.SYSTEM_TASK, List.of(1))));
  }

  ToChild heartbeat(boolean isEvent) {
    syncs.add(isEvent);
    return new ToChild.Heartbeat(nextSystemId--);
  }

  ToChild flush() {
    syncs.add(true);
    return new ToChild.Heartbeat(nextSystemId--, true);
  }

  void commandSent() {
    if (isBatched()) {
      unworked++;
    } else {
      syncs.add(false);
    }
  }

  /** The id on the wire of the case's tracked emit with this number. */
  Object trackedId(int number) {
    if (number < 1 || number > tracked.size()) {
      throw new Violation("expected " + number + " emits with an id, but got " + tracked.size());
    }
    return tracked.get(number - 1);
  }

  boolean owesSync() {
    return !syncs.isEmpty();
  }

  long unworked() {
    return unworked;
  }

  int taskAnswersSent() {
    return taskAnswersSent;
  }

  boolean isFinished() {
    return finished;
  }

  boolean hasOpenInputs() {
    return !open.isEmpty();
  }

  private boolean isBatched() {
    return fixture.form() == Form.BATCHED;
  }

  void receive(FromChild message) {
    messages++;
    if (message instanceof FromChild.Reply reply) {
      uncommitted.add(reply);
      if (reply.commit() || fixture.offer.state() == null) {
        uncommitted.forEach(this::reply);
        uncommitted.clear();
      }
    } else if (message instanceof FromChild.Sync) {
      sync();
    } else if (message instanceof FromChild.Log log) {
      if (log.level() < 0 || log.level() > HIGHEST_LEVEL) {
        throw new Violation("a log's level must be from 0 to 4, not " + log.level());
      }
      see(new Event.Logged(log.text(), log.level()));
    } else if (message instanceof FromChild.ErrorReport error) {
      // A child whose host has gone may complain, and fail what it could not finish.
      if (!fixture.isClosing()) {
        see(
            new Event.Reported(
                error.text(), error.retry() == null ? null : retried(error.retry())));
      }
    } else if (message instanceof FromChild.Metric metric) {
      metric(metric);
    } else {
      throw new Violation(
          message instanceof FromChild.Stray stray ? stray.text() : "the pid came twice");
    }
    afterError = message instanceof FromChild.ErrorReport;
  }

  private List<Long> retried(List<Long> ids) {
    for (long id : ids) {
      if (!open.containsKey(id)) {
        throw new Violation("a retry came after the ack or fail of input " + number(id));
      }
    }
    return ids.stream().map(this::number).sorted().toList();
  }

  private void see(Event event) {
    observed.add(event, messages);
  }

  private void sync() {
    if (afterError && fixture.bolt && fixture.form() == Form.CLASSIC) {
      return;
    } else if (syncs.isEmpty()) {
      throw new Violation("a sync came that answers nothing");
    } else if (!uncommitted.isEmpty()) {
      throw new Violation("expected a reply with 'commit' before the sync");
    }
    if (syncs.remove()) {
      see(new Event.Synced());
    }
  }

  private void metric(FromChild.Metric metric) {
    if (metric.params() instanceof Number amount) {
      see(new Event.Measured(false, metric.name(), amount.doubleValue()));
    } else if (metric.params() instanceof Map<?, ?> params
        && params.get("gauge") instanceof Number value) {
      see(new Event.Measured(true, metric.name(), value.doubleValue()));
    } else {
      throw new Violation(
          "expected a counter's or a gauge's params, but got " + TupleValues.show(metric.params()));
    }
  }

  private void reply(FromChild.Reply reply) {
    reply.emits().forEach(this::emit);
    if (reply.state() != null) {
      changes(reply.state());
    }
    reply.applied().forEach(id -> see(new Event.Applied(number(id))));
    reply.fails().forEach(id -> settle(false, id));
    reply.acks().forEach(id -> settle(true, id));
    if (reply.worked() < 0 || reply.worked() > unworked) {
      throw new Violation(
          "expected 'worked' to be at most " + unworked + ", but got " + reply.worked());
    }
    unworked -= reply.worked();
    if (reply.finished() && !finished) {
      finished = true;
      see(new Event.Finished());
    }
  }

  private void changes(String text) {
    int maxDepth = fixture.offer.limits().maxDepth();
    Set<String> keys = new HashSet<>();
    try {
      for (StateText.Change change : StateText.read(text, maxDepth)) {
        String key = StateText.keyText(change.key());
        String value = change.value();
        if (!keys.add(key)) {
          throw new Violation("a state text has the key " + key + " twice");
        }
        see(
            new Event.Changed(
                key, value == null, value == null ? null : StateText.readValue(value, maxDepth)));
      }
    } catch (BrokenFrameException e) {
      throw new Violation(e.message(true));
    }
  }

  private void settle(boolean acked, long id) {
    if (!isSystem(id) && (acked || !fixture.isClosing())) {
      open.remove(id);
      see(new Event.Settled(acked, number(id)));
    }
  }

  private boolean isSystem(long id) {
    return id < 0 && id > nextSystemId;
  }

  private long number(long id) {
    if (id < firstOfCase || id >= nextId) {
      throw new Violation(
          "the child named an id that no input of this case has"
              + (id == Ids.UNKNOWN ? "" : ": " + id));
    }
    return id - firstOfCase + 1;
  }

  private void emit(Emit emit) {
    if (fixture.isClosing() && emit.stream().equals("Note")) {
      // A handler that waited for task ids may go on without them, or may not.
      return;
    }
    Event.Ties ties = ties(emit);
    InputTuple anchor = emit.anchors().size() == 1 ? open.get(emit.anchors().get(0)) : null;
    List<Integer> tasks = List.of();
    try {
      see(
          new Event.Emitted(
              emitCheck.check(emit, anchor), emit.values(), emit.task(), emit.needTaskIds(), ties));
      if (emit.needTaskIds()) {
        // Some clients ask for every emit, and their notes must not use up the case's answers.
        tasks =
            emit.stream().equals("Note") || taskAnswers.isEmpty()
                ? USUAL_TASKS
                : taskAnswers.remove();
      }
    } catch (ValueException e) {
      see(
          new Event.Refused(
              emit.stream().isEmpty() ? "default" : emit.stream(), e.message(true), ties));
    }
    if (emit.needTaskIds() && emit.task() != 0) {
      throw new Violation("a direct emit must not ask for task ids");
    } else if (emit.needTaskIds() && !manualTasks && !fixture.isClosing()) {
      taskAnswersSent++;
      fixture.write(fixture.encode(new ToChild.TaskIds(tasks), Map.of()));
    }
  }

  private Event.Ties ties(Emit emit) {
    Set<Long> anchors = new TreeSet<>();
    for (long anchor : emit.anchors()) {
      if (!isSystem(anchor)) {
        anchors.add(number(anchor));
        if (!open.containsKey(anchor)) {
          throw new Violation(
              "an emit came after the ack or fail of its anchor, input " + number(anchor));
        }
      }
    }
    Object id = emit.id();
    if (id != null && emit.refusal() != null && isBatched()) {
      // Protobuf's refusal spells an id as text in the batched form too.
      id = Ids.parse(id);
    }
    if (fixture.bolt) {
      return new Event.Ties(anchors, null, null);
    } else if (id != null) {
      if (isBatched() && !(id instanceof Long number && number > 0 && usedIds.add(id))) {
        throw new Violation(
            "expected a new, positive integer as a tuple's id, but got " + TupleValues.show(id));
      }
      tracked.add(id);
    }
    return new Event.Ties(null, id != null, id);
  }
}
