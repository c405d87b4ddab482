package dev.conch.storm.internal.conversation;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The driver's side of a bolt: where the effects that concern its tuples go. */
public interface BoltOutput {
  /** Emits, and returns the tasks that got the tuple. It may wait for room, and may throw. */
  List<Integer> emit(Effect.Output output);

  void ack(Input input);

  /** Only a driver that offers runs is asked. */
  default void ack(InputRun run, int count, long firstId) {
    throw new UnsupportedOperationException("this driver offers no runs");
  }

  void fail(Input input, @Nullable String error);

  /**
   * Chooses the tasks for an emit that is passed on later. Only a bolt that works in units asks.
   */
  default List<Integer> route(Effect.Output output) {
    throw new UnsupportedOperationException("this driver routes as it emits");
  }

  /** Only a driver that calls {@link BoltConversation#leaveRetriesToDriver} is asked. */
  default void retry(Input input, String reason) {
    fail(input, reason);
  }

  default void resetTimeout(Input input) {}

  default void changed(Map<String, @Nullable String> changes) {}

  /** Carries out one effect, and tells the conversation what became of an emit. */
  default void carryOut(Effect effect, BoltConversation conversation) {
    if (effect instanceof Effect.Output output) {
      try {
        conversation.routed(output, emit(output));
      } catch (RuntimeException e) {
        conversation.rejected(output, e);
      }
    } else if (effect instanceof Effect.Ack ack) {
      ack(ack.input());
    } else if (effect instanceof Effect.AckRun acks) {
      ack(acks.run(), acks.count(), acks.firstId());
    } else if (effect instanceof Effect.Fail fail) {
      fail(fail.input(), fail.error());
    } else if (effect instanceof Effect.Retry retry) {
      retry(retry.input(), retry.reason());
    } else if (effect instanceof Effect.Route route) {
      route.tasks().addAll(route(route.output()));
      conversation.answerTaskIds(route.tasks());
    } else if (effect instanceof Effect.ResetTimeout reset) {
      resetTimeout(reset.input());
    } else if (effect instanceof Effect.Changed changed) {
      changed(changed.changes());
    }
  }
}
