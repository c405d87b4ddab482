package dev.conch.conformance.play;

import dev.conch.conformance.suite.Step;
import dev.conch.conformance.suite.Values;
import dev.conch.wire.ToChild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Gives a spout its script, and its commands one at a time. */
final class SpoutCommands {
  private final Session session;
  private final Books books;
  private String command = "";
  private boolean active;

  SpoutCommands(Session session, Books books) {
    this.session = session;
    this.books = books;
  }

  boolean isActive() {
    return active;
  }

  void writeScript(List<String> lines) throws IOException, InterruptedException {
    awaitEnd();
    session.exchange.remark("script", Values.show(lines));
    Files.write(session.file("script"), lines);
  }

  private List<String> script() throws IOException {
    Path file = session.file("script");
    return Files.exists(file)
        ? Files.readAllLines(file).stream().filter(line -> !line.isBlank()).toList()
        : List.of();
  }

  void play(Step.Play play) throws IOException, InterruptedException {
    writeScript(play.lines());
    long deadline = session.deadline();
    for (int left = play.lines().size(); left > 0 && !books.isFinished(); ) {
      request(new Step.Request(play.room(), List.of(), List.of(), play.delivery()));
      awaitEnd();
      int now = script().size();
      if (now < left) {
        deadline = session.deadline();
      } else if (System.nanoTime() - deadline > 0) {
        throw new Violation(
            "expected 'next' to ask the spout for a tuple, but its script was not touched");
      }
      left = now;
    }
  }

  void activate(Step.Activate step) throws InterruptedException {
    active = step.active();
    send(active ? "activate" : "deactivate", new ToChild.Activation(active), step.delivery());
  }

  void request(Step.Request step) throws IOException, InterruptedException {
    awaitEnd();
    List<Object> acks = step.acks().stream().map(books::trackedId).toList();
    List<Object> fails = step.fails().stream().map(books::trackedId).toList();
    if (session.mode.batched()) {
      long before = emitsInScript();
      send("next", new ToChild.Request(step.room(), acks, fails), step.delivery());
      long made = step.delivery().waits() ? before - emitsInScript() : 0;
      if (made > step.room()) {
        throw new Violation(
            "expected at most "
                + step.room()
                + " tuples ('room'), but the spout was asked for "
                + made);
      }
      return;
    }
    for (Object id : acks) {
      send("ack", new ToChild.Request(0, List.of(id), List.of()), step.delivery());
    }
    for (Object id : fails) {
      send("fail", new ToChild.Request(0, List.of(), List.of(id)), step.delivery());
    }
    if (step.room() > 0 || (acks.isEmpty() && fails.isEmpty())) {
      send("next", new ToChild.Request(1, List.of(), List.of()), step.delivery());
    }
  }

  private long emitsInScript() throws IOException {
    return script().stream().filter(line -> line.contains("emit")).count();
  }

  private void send(String name, ToChild message, Step.Delivery delivery)
      throws InterruptedException {
    awaitEnd();
    command = name;
    books.commandSent();
    session.write(session.encode(message, delivery.extra()), delivery.split());
    if (delivery.waits()) {
      awaitEnd();
    }
  }

  void awaitEnd() throws InterruptedException {
    session.listen(
        () -> (session.mode.batched() ? "'worked'" : "a sync") + " to end '" + command + "'",
        () -> !books.owesSync() && books.unworked() == 0,
        books::receive);
  }
}
