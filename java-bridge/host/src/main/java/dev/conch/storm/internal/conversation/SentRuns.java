package dev.conch.storm.internal.conversation;

import dev.conch.wire.FromChild;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;

/** The {@link InputRun}s that a child has been sent. They are always its newest inputs. */
final class SentRuns {
  /**
   * What is left of one run: its first id, its place in the window, and the window's slots for it.
   */
  private record Sent(InputRun run, long id, long position, List<Input> slots) {}

  private final Deque<Sent> runs = new ArrayDeque<>();

  void add(InputRun run, long id, long position, List<Input> slots) {
    runs.add(new Sent(run, id, position, slots));
  }

  /**
   * Whether a reply does nothing with inputs but to ack those that it has worked through, all in
   * runs.
   */
  boolean areOnlyAckedBy(FromChild.Reply reply, long worked) {
    Sent first = runs.peek();
    if (first == null
        || !reply.emits().isEmpty()
        || !reply.fails().isEmpty()
        || !reply.applied().isEmpty()) {
      return false;
    } else if (reply.worked() == 0) {
      return reply.acks().isEmpty();
    }
    // A tick may lie between two runs.
    long reached = worked;
    for (Sent sent : runs) {
      reached += sent.position == reached ? sent.slots.size() : 0;
    }
    return reached >= worked + reply.worked() && reply.acks().isRange(first.id, reply.worked());
  }

  long firstId() {
    return runs.element().id;
  }

  void ack(int count, Queue<Effect> effects) {
    for (int left = count; left > 0; ) {
      Sent first = runs.remove();
      int size = first.slots.size();
      int taken = Math.min(left, size);
      effects.add(new Effect.AckRun(first.run, taken, first.id));
      if (taken < size) {
        runs.addFirst(
            new Sent(
                first.run,
                first.id + taken,
                first.position + taken,
                first.slots.subList(taken, size)));
      }
      left -= taken;
    }
  }

  void unpack(HeldInputs held) {
    for (Sent sent = runs.poll(); sent != null; sent = runs.poll()) {
      List<? extends Input> inputs = sent.run.unpackLast(sent.slots.size());
      for (int i = 0; i < inputs.size(); i++) {
        inputs.get(i).id = sent.id + i;
        sent.slots.set(i, inputs.get(i));
        held.add(inputs.get(i));
      }
    }
  }
}
