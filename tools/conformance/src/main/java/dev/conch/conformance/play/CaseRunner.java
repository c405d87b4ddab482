package dev.conch.conformance.play;

import dev.conch.conformance.report.Result;
import dev.conch.conformance.suite.Case;
import dev.conch.conformance.suite.HandshakeOptions;
import dev.conch.conformance.suite.Mode;
import dev.conch.conformance.suite.SendItem;
import dev.conch.conformance.suite.Step;
import dev.conch.streams.ValueException;
import dev.conch.wire.Form;
import dev.conch.wire.Framing;
import dev.conch.wire.Weigher;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cases of one mode and role, played in turn, on one child for as long as it behaves. */
public final class CaseRunner {
  /** The time that unforeseen failures may cost, so that a client that hangs is soon done with. */
  private static final Duration LOSS_LIMIT = Duration.ofSeconds(25);

  /**
   * What became of the cases.
   *
   * @param startFailure why the first child did not start, if it did not
   */
  public record Outcome(List<Result> results, @Nullable Result startFailure) {}

  private final Trial trial;
  private final Mode mode;
  private final String role;
  private final List<Case> cases;
  private @Nullable StepRunner shared;
  private Duration lost = Duration.ZERO;
  private boolean restartIsLoss;

  public CaseRunner(Trial trial, Mode mode, String role, List<Case> cases) {
    this.trial = trial;
    this.mode = mode;
    this.role = role;
    // A client that does not exit costs a timeout each time, which should not cost other cases.
    this.cases =
        cases.stream()
            .sorted(
                Comparator.comparing((Case each) -> each.steps().contains(new Step.CloseInput()))
                    .thenComparing(each -> each.needs().contains("state")))
            .toList();
  }

  public Outcome run() throws IOException, InterruptedException {
    FixtureProcess first = start(HandshakeOptions.USUAL);
    shared = new StepRunner(first);
    try {
      try {
        first.greet(false);
      } catch (Violation e) {
        retire();
        return notStarted(
            Result.failed(
                cases.get(0),
                mode,
                String.valueOf(e.getMessage()),
                first.exchange.lines(),
                Duration.ZERO));
      }
      if (mode.batched() && first.form() != Form.BATCHED && trial.forms().isEmpty()) {
        return new Outcome(
            cases.stream()
                .map(
                    each ->
                        Result.skipped(each, mode, "the client does not take up the batched form"))
                .toList(),
            null);
      }
      List<Result> results = new ArrayList<>();
      for (Case each : cases) {
        String obstacle = obstacle(each, first);
        if (obstacle != null) {
          results.add(Result.skipped(each, mode, obstacle));
        } else if (lost.compareTo(LOSS_LIMIT) >= 0) {
          results.add(
              Result.notRun(
                  each,
                  mode,
                  "earlier failures took too long; name them in --known-failures, or lower --timeout"));
        } else {
          results.add(play(each));
        }
      }
      return new Outcome(results, null);
    } finally {
      retire();
    }
  }

  private Outcome notStarted(Result failure) {
    if (mode.framing() == Framing.PROTOBUF && trial.framings().isEmpty()) {
      return new Outcome(
          cases.stream()
              .map(
                  each ->
                      Result.skipped(
                          each, mode, "the client does not answer a handshake in protobuf"))
              .toList(),
          failure);
    }
    Stream<Result> rest =
        cases.stream()
            .skip(1)
            .map(each -> Result.notRun(each, mode, "the " + role + " did not start"));
    return new Outcome(Stream.concat(Stream.of(failure), rest).toList(), failure);
  }

  private @Nullable String obstacle(Case each, FixtureProcess client) {
    Form form = client.form();
    if (form == Form.CLASSIC && each.needs().contains("offer")) {
      return "the client lacks the feature 'offer'";
    }
    HandshakeOptions opening = each.handshake();
    Weigher weigher =
        mode.framing().weigher(opening.limits(), opening.offer() ? form : Form.CLASSIC);
    if (client.readsNonFinite()) {
      weigher = weigher.withNonFinite();
    }
    try {
      for (Step step : each.steps()) {
        for (SendItem item : step instanceof Step.Send send ? send.items() : List.<SendItem>of()) {
          if (item instanceof SendItem.Input input) {
            weigher.weigh(input.tuple().source().stream(), input.tuple().values());
          }
        }
      }
      return null;
    } catch (ValueException e) {
      return "the host cannot send this client one of the values";
    }
  }

  private Result play(Case each) throws IOException, InterruptedException {
    long began = System.nanoTime();
    HandshakeOptions own = each.opening();
    if (own == null && shared != null && !shared.fixture().opening.equals(each.handshake())) {
      retire();
    }
    StepRunner stepRunner = own == null ? shared : null;
    boolean fresh = stepRunner == null;
    if (stepRunner == null) {
      stepRunner = new StepRunner(start(each.handshake()));
    }
    if (own == null) {
      shared = null;
    }
    FixtureProcess fixture = stepRunner.fixture();
    String failure = null;
    List<String> exchange = List.of();
    boolean keep = false;
    try {
      if (fresh) {
        fixture.greet(own != null);
      }
      if (own == null) {
        lost = lost.plusNanos(restartIsLoss ? System.nanoTime() - began : 0);
        restartIsLoss = false;
        fixture.exchange.clear();
      }
      stepRunner.play(each);
      keep = own == null && stepRunner.isReusable();
    } catch (Violation e) {
      failure = String.valueOf(e.getMessage());
      exchange = fixture.exchange.lines();
    } finally {
      if (keep) {
        shared = stepRunner;
      } else {
        fixture.close();
      }
    }
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    if (failure == null) {
      return Result.passed(each, mode, took);
    } else if (!trial.known().lists(each.id(), mode)) {
      lost = lost.plus(took);
      restartIsLoss |= own == null;
    }
    // A child that died may have said why only since; one that we stopped says nothing of use.
    return Result.failed(
        each, mode, failure, fixture.hasEnded() ? fixture.exchange.lines() : exchange, took);
  }

  private FixtureProcess start(HandshakeOptions opening) throws IOException {
    return new FixtureProcess(trial.launch(), mode, role, opening, trial.timeout());
  }

  private void retire() throws IOException {
    StepRunner stepRunner = shared;
    shared = null;
    if (stepRunner != null) {
      stepRunner.fixture().close();
    }
  }
}
