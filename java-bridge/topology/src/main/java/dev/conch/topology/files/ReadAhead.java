package dev.conch.topology.files;

import dev.conch.streams.ValueException;
import dev.conch.topology.files.records.RecordReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a little ahead on a thread of its own, so that a quiet pipe never blocks the caller. */
final class ReadAhead {
  /** What the thread found next. */
  sealed interface Item {}

  /** A record, which ends at {@code position} in the file. */
  record Row(long line, long position, List<@Nullable Object> values) implements Item {}

  record Problem(FileFault fault) implements Item {}

  record End(long position) implements Item {}

  private static final int BATCH_ITEMS = 2048;

  private final String path;
  private final Thread thread;
  private final BlockingQueue<Queue<Item>> batches = new ArrayBlockingQueue<>(2);
  private Queue<Item> filling = new ArrayDeque<>();
  private @Nullable Queue<Item> draining;
  private long position;

  ReadAhead(String path, Function<InputStream, RecordReader> readers) {
    this.path = path;
    thread = new Thread(() -> run(readers), "conch-read " + path);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /** The next item, or null if none is ready. */
  @Nullable Item poll() {
    if (draining == null || draining.isEmpty()) {
      draining = batches.poll();
    }
    return draining == null ? null : draining.poll();
  }

  void stop() {
    thread.interrupt();
  }

  private void run(Function<InputStream, RecordReader> readers) {
    try {
      if (path.equals(FileChecks.STANDARD)) {
        readAll(readers.apply(handingOver(System.in)));
      } else {
        // Opening a FIFO blocks too. A channel, unlike a stream, gives way to an interrupt.
        try (FileChannel file = FileChannel.open(Path.of(path))) {
          readAll(readers.apply(handingOver(Channels.newInputStream(file))));
        }
      }
    } catch (IOException e) {
      filling.add(new Problem(FileChecks.cannotRead(path, FileChecks.reason(e))));
    } catch (RuntimeException | VirtualMachineError e) {
      // A thread that ended in silence would leave the run waiting for ever.
      filling.add(new Problem(FileChecks.cannotRead(path, e.toString())));
    }
    filling.add(new End(position));
    handOver();
  }

  private void readAll(RecordReader reader) throws IOException {
    while (true) {
      try {
        List<@Nullable Object> values = reader.read();
        position = reader.position();
        if (values == null) {
          return;
        }
        filling.add(new Row(reader.line(), position, values));
      } catch (ValueException e) {
        String message = FileChecks.place(path, reader.line()) + ": " + e.getMessage();
        filling.add(new Problem(new FileFault(FileFault.Kind.BAD_RECORD, message)));
      }
      if (filling.size() >= BATCH_ITEMS && !handOver()) {
        return;
      }
    }
  }

  /** Any read may block, so what was found so far goes first. That also bounds a batch's bytes. */
  private InputStream handingOver(InputStream source) {
    return new FilterInputStream(source) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!handOver()) {
          throw new InterruptedIOException();
        }
        return source.read(bytes, offset, length);
      }
    };
  }

  /** Waits for room, and returns false if the source was closed. */
  private boolean handOver() {
    try {
      if (!filling.isEmpty()) {
        batches.put(filling);
        filling = new ArrayDeque<>();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !Thread.currentThread().isInterrupted();
  }
}
