package dev.conch.storm.internal.task;

import dev.conch.connector.Fault;
import dev.conch.storm.ConchBolt;
import dev.conch.storm.internal.conversation.BoltConversation;
import dev.conch.storm.internal.conversation.BoltOutput;
import dev.conch.storm.internal.conversation.Effect;
import dev.conch.storm.internal.conversation.RouteCheck;
import dev.conch.storm.internal.state.StateSettings;
import dev.conch.storm.internal.state.StoreThread;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * What a bolt's task is in either delivery: a conversation, and its state. A subclass starts the
 * supervisor.
 */
public abstract class BoltHost extends HostTask implements BoltOutput, RouteCheck {
  private static final Duration LAST_WRITE = Duration.ofSeconds(1);

  protected final BoltConversation conversation;
  private final OutputCollector collector;
  private @Nullable StoreThread store;

  /**
   * @param units whether a handler's emits pass only if it ends well
   * @param restored a stateful bolt's entries, unless it has a store of its own
   */
  protected BoltHost(
      ChildSpec spec,
      boolean units,
      Map<String, String> restored,
      Map<String, Object> conf,
      TopologyContext context,
      OutputCollector collector) {
    super(ConchBolt.class, spec, units, Handshakes.sources(spec, context), conf, context);
    this.collector = collector;
    StateSettings state = TaskState.settings(spec, restored, conf, context);
    if (state != null && spec.store != null) {
      store =
          new StoreThread(
              "conch store of task " + context.getThisTaskId(),
              spec.store.open(TaskState.owner(TaskState.key(spec, context), 0, conf, context)),
              state.keys(),
              supervisor::wake);
      state = new StateSettings(state.keys(), state.maxBytes(), store);
    }
    conversation = new BoltConversation(handshake, settings, state, this);
  }

  @Override
  public final void check(String stream, int task) {
    checkRoute(stream, task);
  }

  @Override
  public final void carryOut(Effect effect) {
    carryOut(effect, conversation);
  }

  @Override
  public final void measure() {
    meter.watchBolt(this, collector);
    meter.busy.set(conversation.busyShare());
  }

  @Override
  public final void fault(Fault fault) {
    collector.reportError(fault);
  }

  @Override
  public final boolean takesTicks() {
    return true;
  }

  /** Stops the child, and gives the store a moment for the last changes. */
  @Override
  public final void close() {
    super.close();
    if (store == null) {
      return;
    }
    boolean interrupted = Thread.interrupted();
    long deadline = System.nanoTime() + LAST_WRITE.toNanos();
    while (conversation.drainStore() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
    }
    store.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
