package dev.conch.kafka;

import dev.conch.connector.Fault;
import dev.conch.connector.SourceReader;
import dev.conch.connector.SourceRecord;
import dev.conch.connector.TaskContext;
import dev.conch.connector.TaskStatus;
import dev.conch.streams.internal.Setting;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.jspecify.annotations.Nullable;

/** One task's side of a source. The consumer and the dead letters have threads of their own. */
final class KafkaSourceReader implements SourceReader {
  private static final int MOST_PASSED = 2048;

  private final TaskContext context;
  private final Backlog backlog;
  private final DeadLetters deadLetters;
  private final Positions positions;
  private final PartitionStates states;
  private final TopicConsumer topic;

  KafkaSourceReader(SourceSettings settings, TupleMaker tuples, TaskContext context) {
    this.context = context;
    Buffers buffers = Buffers.of(context);
    backlog = new Backlog(buffers.unsettled(), context.wake());
    deadLetters = new DeadLetters(settings, backlog::settle, context.faults());
    positions = new Positions(settings.topics(), context);
    Intake intake =
        new Intake(tuples, backlog, deadLetters, Setting.SHOW_VALUES.in(context.conf()));
    KafkaClients clients = KafkaClients.of(settings, settings.topics());
    Function<Consumer<byte[], byte[]>, Assignment> assignments =
        consumer ->
            settings.joinGroup() && context.positions() == null
                ? new GroupAssignment(
                    consumer, settings, clients, intake, new Trouble(context.faults()))
                : new FixedAssignment(consumer, settings, context, clients, intake, positions);
    states = new PartitionStates(backlog, context.wake());
    topic =
        new TopicConsumer(
            settings, clients, buffers, backlog, states, assignments, context.faults());
    deadLetters.start();
    topic.start();
  }

  @Override
  public @Nullable SourceRecord poll() {
    for (int i = 0; i < MOST_PASSED; i++) {
      Message message = backlog.poll();
      if (message == null) {
        return null;
      }
      positions.pass(message.record.topic(), message.record.partition(), message.offset());
      if (message.refusal != null) {
        reject(message, message.refusal);
      } else if (message.skipped || message.isRevoked()) {
        done(message);
      } else {
        return message;
      }
    }
    // A long run of such records must not keep the caller from its other work.
    context.wake().run();
    return null;
  }

  @Override
  public @Nullable Map<Long, SplitState> splits() {
    return states.asPolled();
  }

  @Override
  public void holdBack(Set<Long> splits) {
    topic.holdBack(splits);
  }

  @Override
  public void done(SourceRecord record) {
    backlog.settle((Message) record);
  }

  @Override
  public void giveUp(SourceRecord record, String cause) {
    deadLetters.add((Message) record, Fault.Kind.GIVEN_UP, cause);
  }

  @Override
  public void reject(SourceRecord record, String cause) {
    deadLetters.add((Message) record, Fault.Kind.BAD_RECORD, cause);
  }

  @Override
  public boolean isRevoked(SourceRecord record) {
    return ((Message) record).isRevoked();
  }

  @Override
  public @Nullable Map<String, @Nullable String> position() {
    return deadLetters.areUnconfirmed() ? null : positions.changes();
  }

  @Override
  public void checkpointed() {
    positions.checkpointed();
  }

  @Override
  public void setActive(boolean active) {
    topic.setActive(active);
  }

  @Override
  public long lag() {
    return outage() == null ? states.lag() : -1;
  }

  @Override
  public TaskStatus.@Nullable Outage outage() {
    return topic.outage();
  }

  @Override
  public void close() throws InterruptedException {
    topic.setActive(false);
    try {
      // Dead letters come first, so that the last commit covers them.
      deadLetters.stop();
    } finally {
      topic.stop();
    }
  }
}
