package dev.conch.cli.workbench;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.conch.cli.console.Console;
import dev.conch.wire.FromChild;
import dev.conch.wire.internal.JsonValues;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/**
 * Prints what happens, an event a line, as text or JSON. Each event names the inputs that it
 * belongs to. Any thread may call it.
 */
final class EventPrinter {
  private static final List<String> LEVELS = List.of("trace", "debug", "info", "warn", "error");
  private static final JsonFactory JSON = JsonValues.factory(1000);

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean json;
  private final String unit;
  private long emits;
  private long acks;
  private long fails;
  private long retries;
  private long problems;
  private boolean prompted;

  /** {@code unit} is what the inputs' numbers count, such as {@code line}. */
  EventPrinter(PrintWriter out, PrintWriter err, boolean json, String unit) {
    this.out = out;
    this.err = err;
    this.json = json;
    this.unit = unit;
  }

  /** {@code fields} is empty if the values have no names. {@code task} is 0 unless it is direct. */
  synchronized void emit(
      List<Long> at,
      String stream,
      List<String> fields,
      List<@Nullable Object> values,
      int task,
      boolean tracked) {
    emits++;
    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      named.put(fields.get(i), values.get(i));
    }
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("stream", stream);
    details.put("values", values);
    if (!fields.isEmpty()) {
      details.put("record", named);
    }
    if (task != 0) {
      details.put("task", task);
    }
    details.put("tracked", tracked);
    print(
        at,
        "emit",
        details,
        () ->
            stream
                + " "
                + json(fields.isEmpty() ? values : named)
                + (task == 0 ? "" : " to task " + task)
                + (tracked ? "" : " (untracked)"));
  }

  synchronized void settled(long input, boolean acked) {
    if (acked) {
      acks++;
    } else {
      fails++;
    }
    print(List.of(input), acked ? "ack" : "fail", Map.of(), () -> "");
  }

  synchronized void retry(List<Long> at, String reason) {
    retries++;
    print(at, "retry", Map.of("message", reason), () -> reason);
  }

  /** A change of the state. Both are JSON, and the value is null for a removal. */
  synchronized void changed(List<Long> at, String key, @Nullable String value) {
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("key", parse(key));
    if (value == null) {
      print(at, "remove", details, () -> key);
    } else {
      details.put("value", parse(value));
      print(at, "state", details, () -> key + " = " + json(details.get("value")));
    }
  }

  private static @Nullable Object parse(String text) {
    try (JsonParser in = JSON.createParser(text)) {
      in.nextToken();
      return JsonValues.read(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** {@code key} is JSON. */
  synchronized void timer(List<Long> at, String event, String key, Instant time) {
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("key", parse(key));
    details.put("at", time.toString());
    print(at, event, details, () -> key + " at " + time);
  }

  synchronized void tick(List<Long> at) {
    print(at, "tick", Map.of(), () -> "");
  }

  synchronized void log(List<Long> at, FromChild.Log line) {
    int level =
        line.level() >= 0 && line.level() < LEVELS.size() ? line.level() : FromChild.Log.INFO;
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("level", LEVELS.get(level));
    details.put("message", line.text());
    print(
        at,
        "log",
        details,
        () -> (level == FromChild.Log.INFO ? "" : LEVELS.get(level) + ": ") + line.text());
  }

  synchronized void metric(List<Long> at, FromChild.Metric metric) {
    Map<String, @Nullable Object> details = new LinkedHashMap<>();
    details.put("name", metric.name());
    details.put("value", metric.params());
    print(at, "metric", details, () -> metric.name() + " " + json(metric.params()));
  }

  /** An event that makes the exit status 1. */
  synchronized void problem(List<Long> at, String event, String message) {
    problems++;
    print(at, event, Map.of("message", message), () -> message);
  }

  /** A remark of Conch's own, on standard error. */
  synchronized void say(String text) {
    out.flush();
    err.print(Console.format("conch try: ", text));
    err.flush();
  }

  /** Shows a prompt, unless one is the last thing shown. */
  synchronized void prompt() {
    if (!prompted) {
      out.flush();
      err.print("> ");
      err.flush();
      prompted = true;
    }
  }

  /** The user has ended the prompt's line. */
  synchronized void promptAnswered() {
    prompted = false;
  }

  /** Writes what waits, and returns whether anyone still reads it. */
  synchronized boolean flush() {
    // The usual writer wraps System.out, which keeps its errors to itself.
    return !out.checkError() && !System.out.checkError();
  }

  /** Prints the totals, and returns the exit status. */
  synchronized int summarize() {
    leavePrompt();
    say(
        "emitted "
            + emits
            + ", acked "
            + acks
            + ", failed "
            + fails
            + (retries == 0 ? "" : ", asked to retry " + retries)
            + (problems == 0 ? "" : "; " + problems + (problems == 1 ? " problem" : " problems")));
    return problems == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void print(
      List<Long> at,
      String event,
      Map<String, ? extends @Nullable Object> details,
      Supplier<String> text) {
    leavePrompt();
    if (json) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      object.put("event", event);
      object.put(unit + "s", at);
      object.putAll(details);
      out.print(json(object) + "\n");
      return;
    }
    String head = pad(place(at), 9) + pad(event, 7);
    String lines = Console.format("", head + text.get());
    out.print(lines.stripTrailing().replace("\n", "\n" + " ".repeat(head.length())) + "\n");
  }

  private void leavePrompt() {
    if (prompted) {
      err.println();
      err.flush();
      prompted = false;
    }
  }

  private String place(List<Long> at) {
    if (at.isEmpty()) {
      return "-";
    }
    return unit
        + " "
        + at.get(0)
        + (at.size() == 1
            ? ""
            : at.size() == 2 ? "," + at.get(1) : " and " + (at.size() - 1) + " more");
  }

  private static String pad(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()) + 1);
  }

  static String json(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = JsonValues.withNonFinite(JSON.createGenerator(text))) {
      JsonValues.write(generator, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
