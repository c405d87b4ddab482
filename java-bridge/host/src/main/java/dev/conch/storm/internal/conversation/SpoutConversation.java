package dev.conch.storm.internal.conversation;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.ByteLimit;
import dev.conch.connector.Fault;
import dev.conch.connector.HeapSize;
import dev.conch.connector.TaskStatus;
import dev.conch.storm.internal.state.StateSettings;
import dev.conch.streams.ValueException;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.FromChild;
import dev.conch.wire.Ids;
import dev.conch.wire.ToChild;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conversation with a spout: one command at a time, each answered before the next. */
public final class SpoutConversation extends Conversation {
  /** Storm polls an idle spout every millisecond. A longer silence is polled a little less. */
  private static final long MAX_IDLE_PAUSE = 4 * MILLISECOND;

  /** After so long with no answer to a request, the child is taken to wait for its source. */
  private static final long QUIET_AFTER = 200 * MILLISECOND;

  private static final long MAX_RETRY_PAUSE = 4 * SECOND;

  /**
   * A checked emit, on its way to Storm.
   *
   * @param child which of the task's children made it
   * @param bytes about how much of the heap its values take
   */
  public record Outgoing(int child, String stream, Emit emit, long bytes) {
    private static final int LARGEST_KEPT = 1024;

    /** What Storm keeps until the tuple is settled. Large values are stood in for by their hash. */
    public @Nullable Outgoing messageId() {
      if (emit.id() == null || bytes <= LARGEST_KEPT) {
        return emit.id() == null ? null : this;
      }
      List<@Nullable Object> hash = List.of(Arrays.deepHashCode(emit.values().toArray()));
      return new Outgoing(
          child, stream, new Emit(stream, hash, List.of(), emit.id(), 0, false, null), 0);
    }
  }

  private final ByteLimit outboxBytes;
  private final @Nullable Commits commits;
  private final Deque<Object> acks = new ArrayDeque<>();
  private final Deque<Object> fails = new ArrayDeque<>();

  /**
   * For each emit that awaits its task ids, whether it was refused. The answers keep their order.
   */
  private final Deque<Boolean> owedTaskIds = new ArrayDeque<>();

  private int child;
  private boolean active;
  private boolean childActive;
  private boolean finished;
  private int undelivered;
  private int pending;
  private @Nullable String command;
  private long commandSentAt;
  private int commandSettles;
  private int commandEmits;
  private boolean commandHasRoom;
  private long idlePause;
  private long askAt;
  private long retryPause;
  private boolean commandAskedToRetry;
  private boolean isQuiet;

  public SpoutConversation(ToChild.Handshake handshake, ConversationSettings settings) {
    this(handshake, settings, null);
  }

  /** {@code keeping} is given exactly if the handshake offers state. */
  public SpoutConversation(
      ToChild.Handshake handshake, ConversationSettings settings, @Nullable StateSettings keeping) {
    super(handshake, settings);
    this.commits = keeping == null ? null : new Commits(this, keeping);
    this.outboxBytes = new ByteLimit(settings.bufferBytes());
  }

  public void setActive(boolean active) {
    this.active = active;
  }

  /** This many emits have left the outbox. */
  public void delivered(int count, long now) {
    if (!listening()) {
      restartClock(now);
    }
    undelivered -= count;
  }

  /** Storm has said where an emit went that asked to know. */
  public void routed(Outgoing outgoing, List<Integer> tasks, long now) {
    if (outgoing.child() == child) {
      owedTaskIds.remove();
      send(new ToChild.TaskIds(tasks));
      answerRefused();
      restartClock(now);
    }
  }

  /** Storm would not take an emit. */
  public void rejected(Outgoing outgoing, RuntimeException cause) {
    boolean isHarmless = refuse(outgoing.emit(), cause);
    if (outgoing.emit().id() != null) {
      settled(outgoing, isHarmless);
    }
  }

  /** Reports a bad emit, and returns whether it counts as acked, as any that nobody reads does. */
  private boolean refuse(Emit emit, Exception cause) {
    if (excuses(emit, cause)) {
      return true;
    }
    report(Fault.Kind.REFUSED, refusal(emit, cause));
    return false;
  }

  /**
   * Storm has acked or failed a tracked emit. The id of an earlier child means nothing to this one.
   */
  public void settled(Outgoing outgoing, boolean acked) {
    pending--;
    if (outgoing.child() == child) {
      (acked ? acks : fails).add(requireNonNull(outgoing.emit().id()));
    }
  }

  /** Whether the child is busy with a command, so that acks can gather and tuples may soon come. */
  public boolean awaitsAnswer() {
    return !isIdle() && listening();
  }

  @Override
  public boolean isAnswered() {
    return command == null;
  }

  /** Whether the child has nothing under way, unless it is a wait for its source. */
  public boolean isIdle() {
    return command == null || isQuiet;
  }

  @Override
  public boolean mayWaitForSource() {
    return command != null && commandHasRoom && form() == Form.BATCHED && isReady();
  }

  @Override
  public TaskStatus status() {
    return new TaskStatus(
        waitingFor(),
        (long) undelivered + (isQuiet ? 0 : acks.size() + fails.size() + commandSettles),
        pending,
        finished && command == null);
  }

  @Override
  public boolean listening() {
    return super.listening()
        && undelivered < 2 * settings.window(form(), false)
        && !outboxBytes.isReachedBy(undelivered);
  }

  /** A spout that is stopped early has always more to give. */
  @Override
  public boolean losesLateEmits() {
    return finished && commits == null;
  }

  @Override
  void greeted(long now) {}

  @Override
  void replied(FromChild.Reply reply, long now)
      throws BrokenFrameException, RefusedCommitException {
    for (Emit emit : reply.emits()) {
      if (form() == Form.BATCHED
          && emit.refusal() == null
          && emit.id() != null
          && !(emit.id() instanceof Long)) {
        throw new BrokenFrameException("a batched spout's ids must be integers");
      }
    }
    List<FromChild.Reply> replies = commits == null ? List.of(reply) : commits.gather(reply);
    if (commits != null && !replies.isEmpty()) {
      commits.change(replies);
    }
    replies.forEach(part -> take(part, now));
    if (acks.size() + fails.size() - settings.maxHeld() > pending && command != null) {
      throw new BrokenFrameException(
          "it never finishes '"
              + command
              + "', and more than "
              + settings.maxHeld()
              + " acks and fails wait for it (conch.max.held)");
    }
  }

  private void take(FromChild.Reply reply, long now) {
    List<Outgoing> checked = new ArrayList<>(reply.emits().size());
    for (Emit emit : reply.emits()) {
      boolean refused = false;
      try {
        Outgoing outgoing =
            new Outgoing(child, emitCheck.check(emit), emit, HeapSize.of(emit.values()));
        checked.add(outgoing);
        outboxBytes.add(outgoing.bytes());
        pending += emit.id() == null ? 0 : 1;
      } catch (ValueException e) {
        refused = true;
        Deque<Object> verdicts = refuse(emit, e) ? acks : fails;
        if (emit.id() != null) {
          // Protobuf's refusal spells an id as text in the batched form too.
          verdicts.add(form() == Form.BATCHED ? Ids.parse(emit.id()) : emit.id());
        }
      }
      if (emit.needTaskIds()) {
        owedTaskIds.add(refused);
      }
    }
    answerRefused();
    if (!checked.isEmpty()) {
      noteWorkGiven();
      undelivered += checked.size();
      commandEmits += checked.size();
      effects.add(new Effect.Deliver(checked));
    }
    finished |= reply.finished();
    if (reply.worked() > 0) {
      synced(false, now);
    }
  }

  private void answerRefused() {
    while (!owedTaskIds.isEmpty() && owedTaskIds.element()) {
      owedTaskIds.remove();
      send(new ToChild.TaskIds(List.of()));
    }
  }

  /**
   * After an exception pystorm's extra sync is the only one that its command gets, so it counts.
   */
  @Override
  void synced(boolean afterError, long now) {
    if (command == null) {
      return;
    }
    becomeReady();
    if (commandAskedToRetry) {
      retryPause = Math.min(MAX_RETRY_PAUSE, Math.max(Retries.FIRST_PAUSE, 2 * retryPause));
      askAt = now + retryPause;
    } else if (commandEmits > 0) {
      effects.add(new Effect.Measured(commandEmits, now - commandSentAt));
      retryPause = 0;
      idlePause = 0;
      askAt = now;
    } else if (commandHasRoom) {
      retryPause = 0;
      idlePause = Math.min(MAX_IDLE_PAUSE, idlePause + MILLISECOND);
      askAt = now + idlePause;
    }
    command = null;
    commandSettles = 0;
  }

  @Override
  void askedToRetry(List<Long> ids, String reason, long now) {
    commandAskedToRetry = true;
    reportRetry(reason, now);
  }

  @Override
  public long advance(long now, boolean pipeIsFull) {
    isQuiet = mayWaitForSource() && listening() && now >= lastProgress() + QUIET_AFTER;
    if (phase() == Phase.RESTORING) {
      if (!pipeIsFull) {
        requireNonNull(commits).restore();
      }
      return pipeIsFull ? now + MILLISECOND : now;
    } else if (!isGreeted() || command != null) {
      return quietAt();
    }
    int room =
        !active || finished || !listening() || (retryPause > 0 && now < askAt)
            ? 0
            : Math.max(
                0,
                Math.min(
                    settings.window(form(), false) - undelivered, settings.maxPending() - pending));
    if (active != childActive) {
      childActive = active;
      command(active ? "activate" : "deactivate", new ToChild.Activation(active), now);
    } else if (acks.isEmpty() && fails.isEmpty() && (room == 0 || now < askAt)) {
      return now < askAt ? askAt : NEVER;
    } else if (form() == Form.BATCHED) {
      command(
          "next",
          new ToChild.Request(room, take(acks, acks.size()), take(fails, fails.size())),
          now);
    } else if (!acks.isEmpty()) {
      command("ack", new ToChild.Request(0, take(acks, 1), List.of()), now);
    } else if (!fails.isEmpty()) {
      command("fail", new ToChild.Request(0, List.of(), take(fails, 1)), now);
    } else {
      command("next", new ToChild.Request(1, List.of(), List.of()), now);
    }
    return quietAt();
  }

  private long quietAt() {
    return mayWaitForSource() && listening() && !isQuiet ? lastProgress() + QUIET_AFTER : NEVER;
  }

  private void command(String name, ToChild message, long now) {
    command = name;
    commandSentAt = now;
    commandEmits = 0;
    commandAskedToRetry = false;
    commandHasRoom = false;
    if (message instanceof ToChild.Request request) {
      commandSettles = request.acks().size() + request.fails().size();
      commandHasRoom = request.room() > 0;
    }
    restartClock(now);
    send(message);
  }

  private static List<Object> take(Deque<Object> ids, int count) {
    List<Object> taken = new ArrayList<>(count);
    while (taken.size() < count) {
      taken.add(ids.remove());
    }
    return taken;
  }

  /** A child that waits for the host, because Storm is not taking tuples, is not late. */
  @Override
  @Nullable String owed() {
    if (phase() == Phase.RESTORING) {
      return "it to read its state";
    }
    return command == null || !owedTaskIds.isEmpty() || !listening()
        ? null
        : "an answer to '" + command + "'";
  }

  @Override
  boolean lostNothing() {
    return commits != null;
  }

  @Override
  @Nullable String forgetChild(long now) {
    if (commits != null) {
      commits.forgetChild();
    }
    child++;
    acks.clear();
    fails.clear();
    owedTaskIds.clear();
    childActive = false;
    finished = false;
    command = null;
    commandSettles = 0;
    return null;
  }
}
