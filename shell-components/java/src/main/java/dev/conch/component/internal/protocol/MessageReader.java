package dev.conch.component.internal.protocol;

import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.ChildCodec;
import dev.conch.wire.ToChild;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The host's messages. There is no reading thread: whoever waits for something reads, and keeps
 * what is meant for others.
 */
public final class MessageReader {
  private final InputStream in;
  private final ChildCodec codec;
  private final byte[] buffer = new byte[1 << 16];
  private final Queue<ToChild> messages = new ArrayDeque<>();
  private final Queue<CompletableFuture<List<Integer>>> askedForTaskIds = new ArrayDeque<>();
  private boolean reading;
  private boolean ended;
  private @Nullable BrokenFrameException broken;

  public MessageReader(InputStream in, ChildCodec codec) {
    this.in = in;
    this.codec = codec;
  }

  /** The next message if it has been read already. */
  public synchronized @Nullable ToChild poll() {
    return messages.poll();
  }

  public boolean hasUnreadBytes() {
    try {
      return in.available() > 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** The next message, or null when the input has ended. */
  public @Nullable ToChild take() throws BrokenFrameException {
    readUntil(() -> !messages.isEmpty());
    synchronized (this) {
      if (messages.isEmpty() && broken != null) {
        throw broken;
      }
      return messages.poll();
    }
  }

  /** Takes the next place in the line for task ids, which come in the order of the emits. */
  public synchronized CompletableFuture<List<Integer>> expectTaskIds() {
    CompletableFuture<List<Integer>> answer = new CompletableFuture<>();
    askedForTaskIds.add(answer);
    return answer;
  }

  public List<Integer> await(CompletableFuture<List<Integer>> taskIds) {
    readUntil(taskIds::isDone);
    if (!taskIds.isDone()) {
      throw new MisuseException("the host's messages ended before the task ids of an emit came");
    }
    return taskIds.join();
  }

  /** Reads on for as long as the condition holds, and says whether the input has ended. */
  public boolean endsWhile(BooleanSupplier condition) {
    readUntil(() -> !condition.getAsBoolean());
    synchronized (this) {
      return ended;
    }
  }

  private void readUntil(BooleanSupplier satisfied) {
    while (takeTurn(satisfied)) {
      readOnce();
    }
  }

  /** Whether it is this thread's turn to read; false once there is no need. */
  private synchronized boolean takeTurn(BooleanSupplier satisfied) {
    boolean interrupted = false;
    while (reading && !satisfied.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (ended || satisfied.getAsBoolean()) {
      return false;
    }
    reading = true;
    return true;
  }

  private void readOnce() {
    List<ToChild> read = new ArrayList<>();
    boolean more = false;
    BrokenFrameException failure = null;
    try {
      int length = in.read(buffer);
      if (length >= 0) {
        codec.feed(buffer, length, read::add);
        more = true;
      }
    } catch (BrokenFrameException e) {
      failure = e;
    } catch (IOException e) {
      failure = new BrokenFrameException(e.toString());
    } finally {
      deliver(read, more, failure);
    }
  }

  private synchronized void deliver(
      List<ToChild> read, boolean more, @Nullable BrokenFrameException failure) {
    for (ToChild message : read) {
      if (!(message instanceof ToChild.TaskIds ids)) {
        messages.add(message);
      } else if (!askedForTaskIds.isEmpty()) {
        askedForTaskIds.remove().complete(ids.tasks());
      }
    }
    ended = !more;
    broken = failure;
    reading = false;
    notifyAll();
  }
}
