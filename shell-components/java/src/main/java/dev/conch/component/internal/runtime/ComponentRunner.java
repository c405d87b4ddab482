package dev.conch.component.internal.runtime;

import dev.conch.component.Retry;
import dev.conch.component.internal.protocol.MessageReader;
import dev.conch.component.internal.protocol.MisuseException;
import dev.conch.component.internal.protocol.Streams;
import dev.conch.component.internal.state.State;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.ChildCodec;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.ToChild;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a component from the handshake to its close. A subclass handles the messages between. */
public abstract class ComponentRunner<S> {
  /** The handlers that bolts and spouts share. */
  public interface Lifecycle {
    void initialize(Map<String, ?> conf, Map<String, ?> context) throws Exception;

    void close() throws Exception;
  }

  final Class<?> type;
  private final @Nullable Class<S> sealedInterface;
  private final Lifecycle lifecycle;
  private volatile @Nullable ChildSession session;
  private volatile @Nullable Emitter<S> emitter;
  private volatile @Nullable CompletableFuture<Integer> takenOver;

  ComponentRunner(Class<?> type, @Nullable Class<S> sealedInterface, Lifecycle lifecycle) {
    this.type = type;
    this.sealedInterface = sealedInterface;
    this.lifecycle = lifecycle;
  }

  public final void runAsProcess() {
    ChildProcess process = new ChildProcess();
    String name = System.getenv().getOrDefault(ChildProcess.FRAMING_VARIABLE, "json");
    Optional<Framing> framing =
        Stream.of(Framing.values()).filter(known -> known.toString().equals(name)).findAny();
    if (framing.isEmpty()) {
      System.err.printf(
          "%s is '%s', and must be one of %s%n",
          ChildProcess.FRAMING_VARIABLE, name, List.of(Framing.values()));
      System.exit(2);
    }
    System.exit(
        run(
            new FileInputStream(FileDescriptor.in),
            new FileOutputStream(FileDescriptor.out),
            framing.get(),
            process));
  }

  public final int run(InputStream in, OutputStream out, Framing framing) {
    return run(in, out, framing, new ProcessHooks() {});
  }

  private int run(InputStream in, OutputStream out, Framing framing, ProcessHooks hooks) {
    PrintStream errors = System.err;
    ChildCodec codec = ChildCodec.of(framing);
    MessageReader inbox = new MessageReader(in, codec);
    try {
      ToChild first = inbox.take();
      if (first == null) {
        return 0;
      }
      if (!(first instanceof ToChild.Handshake handshake)) {
        throw new BrokenFrameException("the first one is not a handshake");
      }
      ChildSession started =
          new ChildSession(handshake, framing, codec, inbox, out, hooks, concurrency());
      started.answerHandshake();
      session = started;
      try {
        return serve(started);
      } finally {
        if (takenOver == null) {
          hooks.ended(started);
        }
      }
    } catch (BrokenFrameException e) {
      errors.println("cannot read the host's messages: " + e.getMessage());
      return 2;
    } catch (IOException e) {
      errors.println("cannot create the pid file: " + e);
      return 1;
    } catch (VirtualMachineError e) {
      // Left to end this thread alone, it would leave a process that other threads keep alive.
      e.printStackTrace(errors);
      return 1;
    }
  }

  private int serve(ChildSession started) throws BrokenFrameException {
    started.hooks.connected(started);
    State state = started.outbox.state;
    ToChild afterState = state == null ? null : started.restore(state);
    if (state != null && afterState == null) {
      return 0;
    } else if (!start(started)) {
      return 1;
    }
    started.hooks.initialized();
    try {
      if (afterState != null) {
        handle(afterState);
      }
      started.serve(this::handle);
    } finally {
      awaitHandlers();
    }
    return takenOver != null ? takenOver.join() : started.outbox.isClosed() ? 0 : stop(started);
  }

  /**
   * Makes another thread the one to end the component, since that of the handlers is stuck. The
   * caller has locked the outbox, and then runs the result.
   */
  final Runnable takeOver() {
    ChildSession started = session();
    CompletableFuture<Integer> status = new CompletableFuture<>();
    takenOver = status;
    Transaction open = started.outbox.loop.transaction;
    if (open != null) {
      open.begin(null);
      open.rollBack(null);
    }
    return () -> {
      int result = stop(started);
      started.hooks.ended(started);
      status.complete(result);
      started.hooks.exit(result);
    };
  }

  final boolean isTakenOver() {
    return takenOver != null;
  }

  private boolean start(ChildSession started) {
    try {
      ToChild.Handshake handshake = started.handshake;
      String role = handshake.offer().inputs().isEmpty() ? "spout" : "bolt";
      if (started.form != Form.CLASSIC && !role.equals(role())) {
        throw new MisuseException(
            "%s is a %s, but the topology runs it as a %s".formatted(type.getName(), role(), role));
      }
      Streams<S> paired = new Streams<>(sealedInterface, handshake);
      prepare(paired);
      emitter = new Emitter<>(started, paired, this);
      Transaction transaction = started.outbox.loop.transaction;
      if (transaction != null) {
        transaction.begin(null);
      }
      lifecycle.initialize(handshake.conf(), handshake.context());
      initialized();
      if (transaction != null) {
        transaction.commit(null);
      }
      return true;
    } catch (Throwable e) {
      survive(e);
      return false;
    }
  }

  private int stop(ChildSession started) {
    started.hooks.closing(started);
    State state = started.outbox.state;
    try {
      if (state != null) {
        state.beginReading();
      }
      lifecycle.close();
      if (state != null) {
        state.checkAllCopies();
      }
      return 0;
    } catch (Throwable e) {
      survive(e);
      return 1;
    }
  }

  /** The {@link Retry} that a handler threw, by itself or through a future that it waited for. */
  static @Nullable Retry retryIn(@Nullable Throwable error) {
    if (error instanceof ExecutionException || error instanceof CompletionException) {
      return retryIn(error.getCause());
    }
    return error instanceof Retry retry ? retry : null;
  }

  /** Reports what a handler threw, unless the JVM cannot go on. */
  final void survive(Throwable error) {
    if (error instanceof VirtualMachineError fatal && !(error instanceof StackOverflowError)) {
      throw fatal;
    }
    session().reportError(error);
  }

  public final State state() {
    State state = session().outbox.state;
    if (state == null) {
      throw new MisuseException(
          session().form == Form.CLASSIC
              ? "Storm's own host keeps no state: run this %s under Conch's, with 'state: true'"
                  .formatted(role())
              : "this " + role() + " has no state: give it 'state: true' in the topology");
    }
    return state;
  }

  public final ChildSession session() {
    return running(session);
  }

  public final Emitter<S> emitter() {
    return running(emitter);
  }

  private static <T> T running(@Nullable T part) {
    if (part == null) {
      throw new IllegalStateException(
          "the component is not running yet: do this in initialize or later");
    }
    return part;
  }

  abstract String role();

  abstract void handle(ToChild message);

  /** Called on the thread of the handlers, before {@code initialize}. */
  abstract void prepare(Streams<S> streams);

  int concurrency() {
    return 1;
  }

  void initialized() {}

  /** No more messages will come. */
  void awaitHandlers() {}

  /** The next three are called with the outbox locked. */
  abstract List<Long> anchorIds(EmitSettings options);

  abstract @Nullable Long idFor(EmitSettings options);

  void emitted(EmitSettings options) {}
}
