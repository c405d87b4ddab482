package dev.conch.storm.internal.conversation;

import dev.conch.storm.internal.state.StateSettings;
import dev.conch.storm.internal.state.StoreLink;
import dev.conch.storm.internal.state.StoreWrites;
import dev.conch.storm.internal.state.WriteBehind;
import dev.conch.streams.ValueException;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Emit;
import dev.conch.wire.FromChild;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The state of a stateful bolt, whose replies take effect only as whole commits. */
final class CommittedState implements BoltState {
  private final BoltConversation conversation;
  private final BoltEmits emits;
  private final Commits commits;
  private final StoreWrites<Input> store;

  CommittedState(
      BoltConversation conversation,
      BoltEmits emits,
      StateSettings settings,
      StoreWrites.Listener<Input> listener) {
    this.conversation = conversation;
    this.emits = emits;
    this.commits = new Commits(conversation, settings);
    StoreLink link = settings.store();
    this.store =
        link == null
            ? StoreWrites.none(listener)
            : new WriteBehind<>(link, commits.entries, listener);
  }

  @Override
  public List<FromChild.Reply> gather(FromChild.Reply reply) throws BrokenFrameException {
    return commits.gather(reply);
  }

  /**
   * Makes all of a commit, or none: were an input failed and its change kept, it would count twice.
   */
  @Override
  public void apply(List<FromChild.Reply> commit, Pipeline child)
      throws BrokenFrameException, RefusedCommitException {
    if (commit.isEmpty()) {
      return;
    }
    boolean changes =
        commit.stream().anyMatch(reply -> reply.state() != null && !reply.state().isEmpty());
    List<Effect.Output> outputs = new ArrayList<>();
    for (FromChild.Reply reply : commit) {
      for (Emit emit : reply.emits()) {
        try {
          outputs.add(emits.check(emit, child));
        } catch (ValueException | RuntimeException e) {
          if (changes && !emit.anchors().isEmpty() && !conversation.excuses(emit, e)) {
            throw new RefusedCommitException(conversation.refusal(emit, e));
          }
          emits.refuse(emit, e, child);
        }
      }
    }
    store.add(commits.change(commit));
    outputs.forEach(emits::pass);
    if (!conversation.verdicts.hasAcked()
        && outputs.stream().anyMatch(output -> output.anchors().isEmpty())) {
      // An emit with no anchor may be the work of any input in the commit.
      long worked = commit.stream().mapToLong(FromChild.Reply::worked).sum();
      child.window.unworkedInputs().limit(worked).forEach(input -> input.emitted = true);
    }
  }

  @Override
  public boolean isExact() {
    return true;
  }

  @Override
  public boolean restore() {
    return commits.restore();
  }

  @Override
  public void forget(Collection<String> keys) {
    commits.forget(keys);
  }

  @Override
  public void forgetChild() {
    commits.forgetChild();
  }

  @Override
  public StoreWrites<Input> store() {
    return store;
  }
}
