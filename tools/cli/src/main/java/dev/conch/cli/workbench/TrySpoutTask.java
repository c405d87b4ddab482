package dev.conch.cli.workbench;

import dev.conch.connector.Fault;
import dev.conch.connector.TaskStatus;
import dev.conch.storm.internal.conversation.Conversation;
import dev.conch.storm.internal.conversation.ConversationSettings;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.storm.internal.conversation.SpoutConversation;
import dev.conch.storm.internal.conversation.SpoutConversation.Outgoing;
import dev.conch.wire.Emit;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Asks a spout for one tuple at a time, and acks or fails each at once. Tuples count from 1. */
final class TrySpoutTask extends TryTask {
  /** A spout that throws at every call would be asked for ever. */
  private static final int MAX_FAULTS_IN_A_ROW = 10;

  private record Routed(Outgoing outgoing, List<Integer> tasks) {}

  private final SpoutConversation spout;
  private final long count;
  private final Set<Long> toFail;
  private final Deque<Routed> routing = new ArrayDeque<>();
  private long taken;
  private int undelivered;
  private int faultsInARow;
  private boolean retrying;

  TrySpoutTask(
      TriedComponent tried,
      StormView storm,
      EventPrinter printer,
      Path pidDir,
      long count,
      Set<Long> toFail)
      throws UsageException {
    super(tried, storm, printer, pidDir);
    this.count = count;
    this.toFail = toFail;
    ConversationSettings oneAtATime = settings.withWindow(1);
    spout = new SpoutConversation(handshake, oneAtATime, storm.stateSettings());
    spout.setActive(true);
  }

  @Override
  Conversation conversation() {
    return spout;
  }

  @Override
  List<Long> current() {
    return List.of();
  }

  @Override
  public void carryOut(Effect effect) {
    if (effect instanceof Effect.Changed commit) {
      changed(commit.changes());
    } else {
      ((Effect.Deliver) effect).emits().forEach(this::take);
    }
  }

  /** What one call emits past the count is neither shown nor settled. */
  private void take(Outgoing outgoing) {
    Emit emit = outgoing.emit();
    undelivered++;
    List<Integer> tasks = List.of();
    if (taken < count) {
      try {
        tasks =
            show(
                List.of(taken + 1),
                outgoing.stream(),
                emit.values(),
                emit.task(),
                emit.id() != null);
        taken++;
        faultsInARow = 0;
        retrying = false;
        if (emit.id() != null) {
          printer.settled(taken, !toFail.contains(taken));
          spout.settled(outgoing, !toFail.contains(taken));
        }
      } catch (IllegalArgumentException e) {
        spout.rejected(outgoing, e);
      }
    }
    if (emit.needTaskIds()) {
      routing.add(new Routed(outgoing, tasks));
    }
  }

  @Override
  public void beforeTurn(long now) {
    excusePause(now);
    for (Routed next = routing.poll(); next != null; next = routing.poll()) {
      spout.routed(next.outgoing(), next.tasks(), now);
    }
    spout.delivered(undelivered, now);
    undelivered = 0;
    spout.setActive(taken < count);
  }

  @Override
  public boolean afterTurn() {
    TaskStatus status = spout.status();
    if (!spout.awaitsAnswer() && status.inFlight() == 0 && (status.finished() || taken == count)) {
      end();
    }
    flush();
    return false;
  }

  @Override
  public void fault(Fault fault) {
    super.fault(fault);
    if (fault.kind() == Fault.Kind.UNAVAILABLE) {
      // The conversation tells of retries only every ten seconds.
      if (retrying) {
        printer.problem(List.of(), "error", "the spout still asks to retry, and has made no tuple");
        end();
      }
      retrying = true;
    } else if (++faultsInARow == MAX_FAULTS_IN_A_ROW) {
      printer.say("stopped after " + MAX_FAULTS_IN_A_ROW + " problems with no tuple between them");
      end();
    }
  }
}
