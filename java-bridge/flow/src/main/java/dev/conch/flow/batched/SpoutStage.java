package dev.conch.flow.batched;

import dev.conch.connector.Fault;
import dev.conch.connector.StateStore;
import dev.conch.connector.TaskStatus;
import dev.conch.flow.batched.channel.Outcome;
import dev.conch.flow.batched.channel.RecordAnchor;
import dev.conch.flow.batched.channel.Stamps;
import dev.conch.flow.batched.channel.Watermark;
import dev.conch.flow.batched.checkpoint.Barriers;
import dev.conch.storm.ConchSpout;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.storm.internal.conversation.SpoutConversation;
import dev.conch.storm.internal.task.ChildSpec;
import dev.conch.storm.internal.task.HostTask;
import dev.conch.storm.internal.task.TaskState;
import dev.conch.wire.Emit;
import java.util.List;
import org.apache.storm.task.OutputCollector;

/**
 * A spout with state, as a source of the batched delivery. All of it happens in the supervisor's
 * turns.
 */
final class SpoutStage extends HostTask implements ControlledStage, Barriers.Contents {
  private final class Sent extends RecordAnchor {
    private final SpoutConversation.Outgoing messageId;

    Sent(SpoutConversation.Outgoing messageId) {
      this.messageId = messageId;
    }

    @Override
    protected void ended(Outcome how) {
      boolean done = !how.lost() && how.givenUp() == null;
      acked += done ? 1 : 0;
      failed += done ? 0 : 1;
      if (how.givenUp() != null) {
        supervisor.report(Fault.Kind.GIVEN_UP, "one of its tuples was " + how.givenUp());
      }
      conversation.settled(messageId, done);
    }
  }

  private final SpoutConversation conversation;
  private final OutputCollector collector;
  private final BatchExchange exchange;
  private final SourceControl control;
  private final StateChanges changes;
  private volatile boolean full;
  private long acked;
  private long failed;
  private long now;
  private long dueAt;

  SpoutStage(ChildSpec spec, StageSetup setup) {
    super(ConchSpout.class, spec, false, List.of(), setup.conf(), setup.task());
    collector = setup.collector();
    conversation =
        new SpoutConversation(
            handshake,
            settings,
            TaskState.settings(
                spec, setup.take(StateStore.Table.ENTRIES), setup.conf(), setup.task()));
    exchange = new BatchExchange(List.of(), setup, supervisor::wake);
    control = new SourceControl(exchange, supervisor::wake);
    changes = new StateChanges(setup);
    if (setup.stamps()) {
      exchange.sender.stamp(Stamps.NONE);
    }
    supervisor.start(conversation);
  }

  @Override
  public void beforeTurn(long time) {
    now = time;
    exchange.receive();
    conversation.setActive(control.isActive());
    conversation.setPaused(!exchange.mayWork(now) || exchange.sender.isFull(), now);
  }

  @Override
  public void carryOut(Effect effect) {
    if (effect instanceof Effect.Changed commit) {
      changes.add(commit.changes());
    } else if (effect instanceof Effect.Deliver deliver) {
      deliver.emits().forEach(this::emit);
      conversation.delivered(deliver.emits().size(), now);
    }
  }

  private void emit(SpoutConversation.Outgoing outgoing) {
    Emit emit = outgoing.emit();
    try {
      checkRoute(outgoing.stream(), emit.task());
    } catch (IllegalArgumentException e) {
      conversation.rejected(outgoing, e);
      return;
    }
    SpoutConversation.Outgoing messageId = outgoing.messageId();
    Sent sent = messageId == null ? null : new Sent(messageId);
    exchange.sender.emit(outgoing.stream(), emit.values(), outgoing.bytes(), sent, emit.task());
    if (sent != null) {
      sent.release(Outcome.DONE);
    }
  }

  @Override
  public boolean afterTurn() {
    TaskStatus own = conversation.status();
    full = own.held() >= settings.maxPending();
    boolean finished = own.finished() || (control.isStopped() && conversation.isIdle());
    exchange.setWatermark(
        control.hasEnded(own.finished() && own.held() == 0, finished)
            ? Watermark.END
            : Watermark.UNTIMED);
    TaskStatus status = new TaskStatus(own.waitingFor(), own.inFlight(), own.held(), finished);
    dueAt =
        Math.min(control.advance(own.held(), now), exchange.send(this, status, acked, failed, now));
    return exchange.hasNews();
  }

  @Override
  public long dueAt() {
    return dueAt;
  }

  @Override
  public Barriers.Cut cut() {
    return changes.cut(List.of());
  }

  @Override
  public void fault(Fault fault) {
    collector.reportError(fault);
  }

  @Override
  public BatchExchange exchange() {
    return exchange;
  }

  @Override
  public void wake() {
    supervisor.wake();
  }

  @Override
  public SourceControl control() {
    return control;
  }

  @Override
  public boolean isFull() {
    return full;
  }
}
