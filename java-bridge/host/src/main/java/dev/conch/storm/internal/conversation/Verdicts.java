package dev.conch.storm.internal.conversation;

import dev.conch.connector.Fault;
import dev.conch.storm.internal.state.StoreWrites;
import dev.conch.wire.Form;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides how each of a bolt's inputs ends: acked, failed, or put off to be tried again. */
final class Verdicts {
  final FailureCauses causes = new FailureCauses();

  private final BoltConversation conversation;
  private final BoltEmits emits;
  private final HeldEmits heldEmits;
  private final StoreWrites<Input> store;
  private final Postponed postponed;
  private boolean hasAcked;
  private boolean mayRemember;
  private boolean driverRetries;

  Verdicts(
      BoltConversation conversation,
      BoltEmits emits,
      HeldEmits heldEmits,
      StoreWrites<Input> store,
      Postponed postponed) {
    this.conversation = conversation;
    this.emits = emits;
    this.heldEmits = heldEmits;
    this.store = store;
    this.postponed = postponed;
  }

  boolean hasAcked() {
    return hasAcked;
  }

  /** A bolt need not ack untracked inputs. One that emits for them at once has not put them off. */
  boolean neverAcks() {
    return !hasAcked && emits.comeFromHandlers();
  }

  /** The bolt has acked an input in its handler with no emit, so it may keep it for a tick. */
  boolean mayRemember() {
    return mayRemember;
  }

  void leaveRetriesToDriver() {
    driverRetries = true;
  }

  /** The inputs with these ids are about to be failed, and should then be tried again. */
  void askedToRetry(List<Long> ids, String reason, Pipeline child, long now) {
    child.unpackRuns();
    ids.stream()
        .map(child.held::get)
        .filter(Objects::nonNull)
        .forEach(input -> input.retry = reason);
    if (!driverRetries || ids.isEmpty()) {
      conversation.reportRetry(reason, now);
    }
  }

  /** The child has acked the first tuples of its runs, and emitted nothing for them. */
  void ackRuns(int tuples, Pipeline child, long now) {
    if (tuples > 0) {
      postponed.retries.passed(null, child.runs.firstId(), now);
      hasAcked = true;
      mayRemember = true;
    }
    child.runs.ack(tuples, conversation.effects);
    child.window.skip(tuples, now);
  }

  /** The child has acked or failed an input. */
  void settle(long id, boolean acked, Pipeline child, long now) {
    hasAcked |= acked && id > 0;
    Input input = child.held.remove(id);
    if (input == null) {
      if (!child.held.excuses(id)) {
        conversation.effects.add(
            new Effect.Warn(
                "ignored " + (acked ? "an ack" : "a fail") + " of " + child.describeUnheld(id)));
      }
      return;
    }
    if (child.heartbeats.inDoubt()) {
      conversation.workedUpTo(child.heartbeats.reached(id), now);
    }
    // A batched child drops the emits of a handler that raises; its replies do not keep their
    // order.
    if (conversation.form() != Form.BATCHED) {
      if (input.refused || (!acked && (causes.hasUnmatched() || input.retry != null))) {
        heldEmits.dropUnconfirmed();
      }
      heldEmits.confirm();
    }
    if (input.refused) {
      return;
    }
    input.verdict = acked ? Input.Verdict.ACKED : Input.Verdict.FAILED;
    if (acked) {
      mayRemember |= !input.worked && !input.emitted;
      if (conversation.form() != Form.BATCHED) {
        causes.clear();
      }
      postponed.retries.passed(input, id, now);
      store.ack(input);
    } else if (input.retry == null) {
      fail(input, causes.next());
    } else if (driverRetries) {
      conversation.effects.add(new Effect.Retry(input, input.retry));
    } else {
      heldEmits.dropFailed(input);
      postponed.add(input, now);
    }
  }

  void fail(Input input, @Nullable String error) {
    postponed.retries.forget(input);
    if (input.passedOn) {
      conversation.report(
          Fault.Kind.REPEATED,
          "an input failed after some of its emits were passed on, so they may come twice");
    }
    conversation.effects.add(new Effect.Fail(input, error));
  }

  /** The child has got past an input, which it may still hold. */
  void workedThrough(Input input, HeldInputs held) {
    input.worked = true;
    if (input.verdict != Input.Verdict.FAILED && !input.refused) {
      input.handled();
    }
    if (input.tracked || held.get(input.id) == null) {
      return;
    }
    if (neverAcks() && !input.refused) {
      for (Input done : held.forgetUntracked(input)) {
        done.verdict = Input.Verdict.ACKED;
        postponed.retries.passed(done, done.id, conversation.lastProgress());
        store.ack(done);
      }
    } else {
      held.workedThrough(input);
    }
  }

  /** Ends the oldest inputs of a child that holds more than it may. */
  void refuseExcess(Pipeline child) {
    ConversationSettings settings = conversation.settings;
    HeldInputs held = child.held;
    long mostHeld = (long) settings.maxHeld() + child.window.unworked();
    boolean tooMany = held.size() > mostHeld;
    int failed = 0;
    while ((held.size() > mostHeld || held.bytes() > settings.maxHeldBytes())
        && held.oldest().worked) {
      Input oldest = held.oldest();
      held.forget(oldest);
      if (oldest.applied && !oldest.refused) {
        store.ack(oldest);
      } else if (oldest.tracked && !oldest.refused) {
        oldest.verdict = Input.Verdict.FAILED;
        fail(oldest, "it was never acked");
        failed++;
      }
    }
    if (failed > 0) {
      conversation.report(
          Fault.Kind.REFUSED,
          "the child holds more than %s that it has neither acked nor failed (%s); failed the oldest %d"
              .formatted(
                  tooMany
                      ? settings.maxHeld() + " inputs"
                      : (settings.maxHeldBytes() >> 20) + " MiB of inputs",
                  tooMany ? "conch.max.held" : "a quarter of the worker's heap",
                  failed));
    }
  }
}
