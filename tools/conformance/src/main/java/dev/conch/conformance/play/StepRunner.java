package dev.conch.conformance.play;

import dev.conch.conformance.suite.Case;
import dev.conch.conformance.suite.Event;
import dev.conch.conformance.suite.HandshakeOptions;
import dev.conch.conformance.suite.SendItem;
import dev.conch.conformance.suite.Step;
import dev.conch.wire.Form;
import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.InputTuple;
import dev.conch.wire.ToChild;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Does the steps of cases to one child. It throws a {@link Violation} when the child errs. */
final class StepRunner {
  private final FixtureProcess fixture;
  private final ProtocolMonitor monitor;
  private final SpoutCommands spout;
  private boolean restored;

  StepRunner(FixtureProcess fixture) {
    this.fixture = fixture;
    this.monitor = new ProtocolMonitor(fixture);
    this.spout = new SpoutCommands(fixture, monitor);
  }

  FixtureProcess fixture() {
    return fixture;
  }

  void play(Case played) throws IOException, InterruptedException {
    if (fixture.mode.batched() != (fixture.form() == Form.BATCHED)) {
      throw new Violation(
          fixture.mode.batched()
              ? "expected the child to accept the batched form"
              : "the child chose the batched form, which was not offered");
    }
    int concurrency = fixture.opening.concurrency();
    if (concurrency > 1
        && fixture.form() != Form.CLASSIC
        && fixture.claimedConcurrency() != concurrency) {
      throw new Violation("expected the child to accept with a concurrency of " + concurrency);
    }
    monitor.beginCase();
    HandshakeOptions.State state = fixture.opening.state();
    if (fixture.acceptedState() != (state != null)) {
      throw new Violation(
          state != null
              ? "expected the child to accept the state"
              : "the child accepted a state that was not offered");
    } else if (state != null && !restored) {
      restored = true;
      state
          .restore()
          .forEach(text -> fixture.write(fixture.encode(new ToChild.State(text), Map.of())));
      catchUp(List.of());
    }
    if (!fixture.bolt && fixture.opening.activate() && !spout.isActive()) {
      spout.activate(new Step.Activate(true, Step.Delivery.PLAIN));
      catchUp(List.of());
      monitor.observed.clear();
    }
    Step last = null;
    for (Step step : played.steps()) {
      perform(step);
      last = step;
    }
    if (!(last instanceof Step.Expect)) {
      perform(new Step.Expect(List.of()));
    }
    Files.deleteIfExists(fixture.file("script"));
    Files.deleteIfExists(fixture.file("gate"));
  }

  /** Whether the last case left the child as the next expects to find it. */
  boolean isReusable() {
    return !fixture.isClosing()
        && !monitor.hasOpenInputs()
        && !monitor.isFinished()
        && (fixture.bolt || spout.isActive());
  }

  private void perform(Step step) throws IOException, InterruptedException {
    if (step instanceof Step.Send send) {
      send(send);
    } else if (step instanceof Step.Expect expect) {
      catchUp(expect.events());
      if (expect.together()) {
        monitor.observed.requireTogether();
      }
      monitor.observed.takeExactly(expect.events());
      if (monitor.unworked() > 0 && !fixture.isClosing()) {
        throw new Violation(
            "expected 'worked' to count every input before the heartbeat, but it is "
                + monitor.unworked()
                + " short");
      }
    } else if (step instanceof Step.Await await) {
      fixture.listen(
          () -> Objects.requireNonNull(monitor.observed.missing(await.events())).describe(),
          () -> monitor.observed.take(await.events(), await.before()),
          monitor::receive);
    } else if (step instanceof Step.Tasks tasks) {
      monitor.answerTasksWith(tasks);
    } else if (step instanceof Step.OpenGate) {
      fixture.exchange.remark("host", "(opens the gate)");
      Path gate = fixture.file("gate");
      fixture.listen(
          () -> "the fixture to pass the gate", () -> !Files.exists(gate), monitor::receive);
      Files.createFile(gate);
    } else if (step instanceof Step.CloseInput) {
      fixture.closeInput();
      fixture.listen(() -> "the child's exit", fixture::hasExited, monitor::receive);
    } else if (step instanceof Step.CheckPidFile) {
      checkPidFile();
    } else if (step instanceof Step.Script script) {
      spout.writeScript(script.lines());
    } else if (step instanceof Step.Play play) {
      spout.play(play);
    } else if (step instanceof Step.Request request) {
      spout.request(request);
    } else if (step instanceof Step.Activate activate) {
      spout.activate(activate);
    }
  }

  private void send(Step.Send send) throws InterruptedException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Consumer<ToChild> out =
        message -> bytes.writeBytes(fixture.encode(message, send.delivery().extra()));
    List<InputTuple> batch = new ArrayList<>();
    for (SendItem item :
        Stream.concat(send.items().stream(), Stream.of(new SendItem.Cut())).toList()) {
      if (item instanceof SendItem.Input input) {
        batch.add(input.tuple());
      } else if (item instanceof SendItem.Timer timer) {
        batch.add(new InputTuple(timerStream(), InputStreamInfo.SYSTEM_TASK, timer.values()));
      } else if (!batch.isEmpty()) {
        out.accept(monitor.batch(batch));
        batch.clear();
      }
      if (item instanceof SendItem.Tick) {
        out.accept(monitor.tick());
      } else if (item instanceof SendItem.Heartbeat) {
        out.accept(monitor.heartbeat(true));
      } else if (item instanceof SendItem.Flush) {
        out.accept(monitor.flush());
      } else if (item instanceof SendItem.TaskIds answer) {
        out.accept(new ToChild.TaskIds(answer.tasks()));
      } else if (item instanceof SendItem.State state) {
        out.accept(new ToChild.State(state.text()));
      } else if (item instanceof SendItem.Raw raw) {
        bytes.writeBytes(HexFormat.of().parseHex(raw.hex()));
      }
    }
    fixture.write(bytes.toByteArray(), send.delivery().split());
  }

  private InputStreamInfo timerStream() {
    return fixture
        .offer
        .timers()
        .orElseThrow(() -> new Violation("the case sends a timer, but its handshake offers none"));
  }

  /**
   * Hears all that the child has to say. A client with callbacks may answer a heartbeat while it
   * waits for task ids. That is for one case to find, so heartbeats go on until it has come to
   * rest.
   */
  private void catchUp(List<Event> expected) throws InterruptedException {
    if (fixture.isClosing()) {
      return;
    } else if (!fixture.bolt) {
      spout.awaitEnd();
      return;
    }
    long deadline = fixture.deadline();
    int heartbeats = 1;
    while (heartbeats-- > 0 && System.nanoTime() - deadline < 0) {
      int answers = monitor.taskAnswersSent();
      int seen = monitor.observed.size();
      fixture.write(fixture.encode(monitor.heartbeat(false), Map.of()));
      fixture.listen(() -> awaited(expected), () -> !monitor.owesSync(), monitor::receive);
      if (monitor.taskAnswersSent() > answers) {
        // The next may share a read with the task ids, and so be answered before they are used.
        heartbeats = 2;
      } else if (monitor.observed.size() > seen && monitor.observed.missing(expected) != null) {
        heartbeats = 1;
      }
    }
  }

  private String awaited(List<Event> expected) {
    Event missing = monitor.observed.missing(expected);
    return missing == null ? "a sync for the heartbeat" : missing.describe();
  }

  private void checkPidFile() throws IOException, InterruptedException {
    long pid = fixture.claimedPid();
    if (!fixture.includes(pid)) {
      throw new Violation("expected the child's own pid, but got " + pid);
    }
    // Some clients create the file just after they answer, and all have done so once they work.
    catchUp(List.of());
    Path file = fixture.file("pids").resolve(Long.toString(pid));
    if (!Files.isRegularFile(file) || Files.size(file) > 0) {
      throw new Violation("expected an empty file named " + pid + " in pidDir");
    }
  }
}
