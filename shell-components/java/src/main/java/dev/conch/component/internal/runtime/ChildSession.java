package dev.conch.component.internal.runtime;

import dev.conch.component.Level;
import dev.conch.component.Retry;
import dev.conch.component.internal.protocol.MessageReader;
import dev.conch.component.internal.protocol.MisuseException;
import dev.conch.component.internal.protocol.Tables;
import dev.conch.component.internal.state.State;
import dev.conch.component.internal.state.StateException;
import dev.conch.streams.internal.Setting;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.ChildCodec;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.FromChild;
import dev.conch.wire.Offer;
import dev.conch.wire.ToChild;
import dev.conch.wire.Weigher;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One conversation with a host, from the answer to its handshake on. */
public final class ChildSession {
  /** More than a log line, error or refusal takes beside its text. */
  private static final int TEXT_ENVELOPE_BYTES = 128;

  private static final int MAX_BYTES_PER_CHARACTER = 6;

  final ToChild.Handshake handshake;
  final Form form;
  final MessageReader inbox;
  final Outbox outbox;
  final Weigher weigher;
  public final Tables tables;
  final boolean showsValues;
  final ProcessHooks hooks;

  /** How many handlers can run at once. */
  final int concurrency;

  private final Set<String> droppedMetrics = ConcurrentHashMap.newKeySet();

  ChildSession(
      ToChild.Handshake handshake,
      Framing framing,
      ChildCodec codec,
      MessageReader inbox,
      OutputStream out,
      ProcessHooks hooks,
      int wantedConcurrency) {
    Offer offer = handshake.offer();
    this.handshake = handshake;
    this.form =
        offer.equals(Offer.NONE) ? Form.CLASSIC : offer.batch() ? Form.BATCHED : Form.EXTENDED;
    this.inbox = inbox;
    this.hooks = hooks;
    // Where any key of the state goes, no input has one, and so each runs alone.
    this.concurrency = List.of().equals(offer.state()) ? 1 : wantedConcurrency;
    this.outbox =
        new Outbox(
            out, codec, form, offer, Setting.MAX_STATE_BYTES.in(handshake.conf()), concurrency > 1);
    this.showsValues = Setting.SHOW_VALUES.in(handshake.conf());
    this.weigher = framing.weigher(offer.limits());
    this.tables = new Tables(offer);
  }

  void answerHandshake() throws IOException {
    long pid = ProcessHandle.current().pid();
    Files.write(Path.of(handshake.pidDir(), Long.toString(pid)), new byte[0]);
    outbox.send(
        new FromChild.Pid(
            pid, form, outbox.state != null, concurrency, weigher.framing() == Framing.JSON));
    outbox.flush();
    outbox.startTimer(hooks::crashed);
  }

  /** Reads a stateful component's state, and returns the message after it, if there is one. */
  @Nullable ToChild restore(State state) throws BrokenFrameException {
    ToChild message = inbox.take();
    for (; message instanceof ToChild.State part; message = inbox.take()) {
      state.restore(part.text());
    }
    return message;
  }

  /** Hands on the host's messages until they end, and is never idle with an answer unsent. */
  void serve(Consumer<ToChild> handler) throws BrokenFrameException {
    while (!outbox.isClosed()) {
      ToChild message = inbox.poll();
      boolean postponed = outbox.isResting() && (message != null || inbox.hasUnreadBytes());
      if (!postponed && (message == null || form == Form.BATCHED)) {
        outbox.flush();
      }
      if (message == null && (message = inbox.take()) == null) {
        return;
      }
      if (message instanceof ToChild.State expired && outbox.state != null) {
        outbox.state.restore(expired.text());
      } else {
        handler.accept(message);
      }
    }
  }

  @SuppressWarnings("EnumOrdinal") // Level says so.
  public void log(Level level, String text) {
    outbox.send(new FromChild.Log(level.ordinal(), clip(text)));
  }

  public void reportError(String text) {
    outbox.send(new FromChild.ErrorReport(clip(text)));
  }

  /** Must come before the fails of these inputs. */
  void reportRetry(Retry retry, List<Long> inputs) {
    outbox.send(new FromChild.ErrorReport(clip(String.valueOf(retry.getMessage())), inputs));
  }

  public void reportError(Throwable error) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof MisuseException misuse) {
      reportError(showsValues ? misuse.messageWithValues : message);
      return;
    }
    StringWriter trace = new StringWriter();
    error.printStackTrace(new PrintWriter(trace));
    String text = trace.toString().stripTrailing();
    reportError(
        showsValues && error instanceof StateException aboutKey
            ? text.replace(message, aboutKey.messageWithValues())
            : text);
  }

  public void reportGauge(String name, double value, Set<String> registered) {
    if (!Double.isFinite(value)) {
      throw new IllegalArgumentException("the gauge '" + name + "' cannot be " + value);
    }
    // Storm's own host hands the value as it is to the registered metric.
    reportMetric(name, form == Form.CLASSIC ? (Object) value : Map.of("gauge", value), registered);
  }

  public void reportMetric(String name, Object value, Set<String> registered) {
    if (form != Form.CLASSIC || registered.contains(name)) {
      outbox.send(new FromChild.Metric(name, value));
    } else if (droppedMetrics.add(name)) {
      log(
          Level.WARN,
          "dropping the metric '"
              + name
              + "': register it with Storm's host, and list it in registeredMetrics");
    }
  }

  /** Cuts a text so that its message is sure to stay within the frame limit. */
  String clip(String text) {
    int most =
        Math.max(
            1,
            (handshake.offer().limits().maxFrameBytes() - TEXT_ENVELOPE_BYTES)
                / MAX_BYTES_PER_CHARACTER);
    if (text.length() <= most) {
      return text;
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(most)) ? most - 1 : most) + "...";
  }
}
