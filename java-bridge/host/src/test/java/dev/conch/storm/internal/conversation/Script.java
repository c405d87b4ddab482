package dev.conch.storm.internal.conversation;

import dev.conch.streams.Field;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.Type;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Emit;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.FromChild.Reply;
import dev.conch.wire.Ids;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.Limits;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Plays the world to a conversation, and writes down its effects as short lines. */
public abstract class Script {
  public static final long MILLISECOND = Conversation.MILLISECOND;
  public static final long SECOND = Conversation.SECOND;
  public static final StreamSchema WORDS =
      StreamSchema.flatten(
          "Word", "words", List.of(new Field("word", Type.Scalar.STRING)), Map.of());
  public static final InputStreamInfo UPSTREAM = new InputStreamInfo(0, "upstream", WORDS);
  public static final InputStreamInfo TICKS = InputStreamInfo.ticks(1, Schema.EMPTY);

  final List<String> said = new ArrayList<>();
  final List<SpoutConversation.Outgoing> outbox = new ArrayList<>();
  Conversation conversation;
  long now = SECOND;
  long wakeAt;
  boolean congested;
  int window;
  ConversationSettings.Batching batching = ConversationSettings.Batching.NONE;
  int maxHeld = 1000;
  long maxHeldBytes = Long.MAX_VALUE;
  long bufferBytes = 64 << 20;
  boolean showValues = true;
  int maxPending = Integer.MAX_VALUE;
  long messageTimeout;
  long tick;
  Limits limits = Limits.DEFAULT;

  ConversationSettings settings() {
    return new ConversationSettings(
        Framing.JSON,
        window,
        batching,
        maxHeld,
        maxHeldBytes,
        maxPending,
        600 * SECOND,
        30 * SECOND,
        30 * SECOND,
        messageTimeout,
        tick,
        bufferBytes,
        showValues);
  }

  ToChild.Handshake handshake(InputStreamInfo... inputs) {
    return new ToChild.Handshake(
        Map.of(),
        "pids",
        Map.of(),
        new Offer(true, limits, List.of(inputs), List.of(WORDS), Schema.EMPTY));
  }

  /** The child sends these. Returns the effects. */
  List<String> hear(FromChild... messages) {
    try {
      for (FromChild message : messages) {
        conversation.receive(message, now);
        carryOutEffects();
      }
    } catch (BrokenFrameException e) {
      said.add("broken: " + e.getMessage());
    } catch (RefusedCommitException e) {
      said.add("not kept: " + e.getMessage());
    }
    return after(0);
  }

  /** Time passes. Returns the effects since the last call. */
  List<String> after(long nanos) {
    now += nanos;
    wakeAt = conversation.advance(now, congested);
    carryOutEffects();
    List<String> effects = List.copyOf(said);
    said.clear();
    return effects;
  }

  static Emit emit(Object value, Object id, boolean needTaskIds, Long... anchors) {
    return new Emit(
        "", new ArrayList<>(List.of(value)), List.of(anchors), id, 0, needTaskIds, null);
  }

  static Reply worked(int count, Emit... emits) {
    return new Reply(List.of(emits), Ids.NONE, Ids.NONE, count, false);
  }

  void carryOutEffects() {
    for (Effect effect = conversation.nextEffect();
        effect != null;
        effect = conversation.nextEffect()) {
      if (effect instanceof Effect.Send send) {
        send(send.message());
      } else if (effect instanceof Effect.Report report) {
        said.add(report.kind() + " " + report.problem());
      } else if (effect instanceof Effect.Warn warning) {
        said.add("warn " + warning.problem());
      } else if (effect instanceof Effect.Deliver delivery) {
        outbox.addAll(delivery.emits());
      } else if (this instanceof BoltOutput output) {
        output.carryOut(effect, (BoltConversation) conversation);
      }
    }
  }

  void send(ToChild message) {
    if (message instanceof ToChild.Batch batch) {
      said.add(
          batch.firstId() < 0
              ? "tick"
              : "send "
                  + batch.firstId()
                  + " "
                  + batch.tuples().stream().map(tuple -> tuple.values().get(0)).toList());
    } else if (message instanceof ToChild.State state) {
      said.add("state " + state.text());
    } else if (message instanceof ToChild.TaskIds ids) {
      said.add("tasks " + ids.tasks());
    } else if (message instanceof ToChild.Request request) {
      said.add("room " + request.room() + " ack " + request.acks() + " fail " + request.fails());
    } else if (message instanceof ToChild.Activation activation) {
      said.add(activation.active() ? "activate" : "deactivate");
    } else {
      said.add(
          message instanceof ToChild.Heartbeat beat
              ? beat.flush() ? "flush" : "heartbeat"
              : "handshake");
    }
  }
}
