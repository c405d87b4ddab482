package dev.conch.component.internal.runtime;

import dev.conch.component.internal.protocol.MisuseException;
import dev.conch.component.internal.protocol.Snapshots;
import dev.conch.component.internal.protocol.Streams;
import dev.conch.component.internal.protocol.UntypedValues;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.ValueException;
import dev.conch.wire.Emit;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.InputStreamInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Copies and checks an emit, and gives the outbox either it or its refusal. */
public final class Emitter<S> {
  private final ChildSession session;
  private final Streams<S> streams;
  private final ComponentRunner<S> runner;

  Emitter(ChildSession session, Streams<S> streams, ComponentRunner<S> runner) {
    this.session = session;
    this.streams = streams;
    this.runner = runner;
  }

  Streams<S> streams() {
    return streams;
  }

  public List<Integer> emit(S record, EmitSettings options) {
    Streams.Output<S> output = streams.output(record.getClass());
    try {
      List<@Nullable Object> values = output.mapper().toValues(record);
      Snapshots.detach(values);
      if (output.needsTypes()) {
        streams.conformer.conformTuple(output.stream(), values);
      }
      return send(output.stream(), values, options);
    } catch (ValueException e) {
      return refuse(output.stream(), e, options);
    }
  }

  public List<Integer> emitValues(String stream, List<?> values, EmitSettings options) {
    StreamSchema output = streams.output(stream);
    try {
      Snapshots snapshots = new Snapshots(session.weigher.maxDepth(), session.outbox.state != null);
      return send(output, snapshots.ofValues(streams.conformer, output, values), options);
    } catch (ValueException e) {
      return refuse(output, e, options);
    }
  }

  /** A timer is an emit, from whose anchor the host takes the key. */
  void setTimer(Instant at, long anchor) {
    StreamSchema stream = InputStreamInfo.SET_TIMER;
    List<@Nullable Object> values = new ArrayList<>(List.of(at));
    try {
      streams.conformer.conformTuple(stream, values);
      Emit emit = new Emit(stream.wireName(), values, List.of(anchor), null, 0, false, null);
      session.outbox.emit(emit, Outbox.weigh(emit, session.weigher.weigh(stream, values)));
    } catch (ValueException e) {
      throw new MisuseException("cannot set the timer: ", e);
    }
  }

  private List<Integer> send(
      StreamSchema stream, List<@Nullable Object> values, EmitSettings options)
      throws ValueException {
    long valuesWeight = session.weigher.weigh(stream, values);
    Transaction transaction = session.outbox.slot().transaction;
    if (transaction != null) {
      // The host would replace this process for an emit that it has to refuse in a commit.
      streams.checkOutput(stream, values.size(), options.task());
    }
    if (session.weigher.framing() == Framing.JSON) {
      UntypedValues.requireJsonForm(session.handshake.offer().schema(), stream, values);
    }
    boolean asks = options.needTaskIds() && options.task() == 0;
    if (asks && session.outbox.state != null) {
      throw new MisuseException(
          "a "
              + runner.role()
              + " with state cannot use needTaskIds(): its emits leave only when the handler has ended");
    }
    CompletableFuture<List<Integer>> taskIds;
    // As one step, so that no other thread settles an anchor or asks for task ids in between.
    synchronized (session.outbox) {
      Emit emit =
          new Emit(
              stream.wireName(),
              values,
              runner.anchorIds(options),
              runner.idFor(options),
              options.task(),
              asks,
              null);
      long weight = Outbox.weigh(emit, valuesWeight);
      if (!session.outbox.fits(emit, weight)) {
        throw new ValueException(
            "the tuple is longer than %d bytes (conch.max.frame.bytes)"
                .formatted(session.handshake.offer().limits().maxFrameBytes()));
      }
      if (transaction != null) {
        transaction.reserve(weight);
      }
      taskIds = asks ? session.inbox.expectTaskIds() : null;
      runner.emitted(options);
      session.outbox.emit(emit, weight);
    }
    if (taskIds == null) {
      return options.needTaskIds() ? List.of(options.task()) : List.of();
    }
    session.outbox.flush();
    return session.inbox.await(taskIds);
  }

  private List<Integer> refuse(StreamSchema stream, ValueException cause, EmitSettings options) {
    String reason = cause.message(session.showsValues);
    String text = "cannot emit on '" + stream.name() + "': " + reason;
    Transaction transaction = session.outbox.slot().transaction;
    synchronized (session.outbox) {
      // A refusal fails the input, so a stateful handler's changes must be undone with it.
      if (session.form == Form.CLASSIC || (transaction != null && transaction.isOwn())) {
        throw new IllegalArgumentException(text);
      } else if (transaction != null && options.anchors() != null && !options.anchors().isEmpty()) {
        options.anchors().forEach(anchor -> session.outbox.settle((ReceivedTuple) anchor, false));
        session.reportError(text);
        return List.of();
      }
      Emit refusal =
          new Emit(
              stream.wireName(),
              List.of(),
              runner.anchorIds(options),
              runner.idFor(options),
              0,
              false,
              session.clip(reason));
      runner.emitted(options);
      session.outbox.emit(refusal, Outbox.weigh(refusal, 0));
    }
    return List.of();
  }
}
