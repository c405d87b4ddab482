package dev.conch.conformance.suite;

import dev.conch.wire.InputStreamInfo;
import dev.conch.wire.internal.StateText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the events that a case expects. */
final class EventReader {
  private static final List<String> KINDS =
      List.of(
          "emit", "note", "refuse", "ack", "fail", "log", "error", "count", "gauge", "saved",
          "removed", "applied");

  private EventReader() {}

  static List<Event> read(List<CaseNode> items) {
    List<Event> events = new ArrayList<>();
    items.forEach(item -> read(item, events));
    return events;
  }

  private static void read(CaseNode event, List<Event> events) {
    String kind = event.kind(KINDS);
    switch (kind) {
      case "sync" -> events.add(new Event.Synced());
      case "finish" -> events.add(new Event.Finished());
      case "emit" -> {
        event.allow(kind, "stream", "task", "asks", "anchors", "tracked", "id");
        String stream = event.has("stream") ? event.at("stream").text() : "default";
        List<@Nullable Object> values = event.at(kind).values();
        Fixture.schema()
            .byWireName(stream)
            .or(
                () ->
                    Optional.of(InputStreamInfo.SET_TIMER)
                        .filter(timer -> timer.wireName().equals(stream)))
            .ifPresentOrElse(
                known -> StepReader.giveTypes(known, values, event),
                () -> event.reject("no stream has the wire name '" + stream + "'"));
        events.add(
            new Event.Emitted(
                stream, values, event.number("task", 0), event.flag("asks"), ties(event)));
      }
      case "note" -> {
        event.allow(kind, "anchors", "tracked");
        events.add(new Event.Emitted("Note", List.of(event.at(kind).text()), 0, null, ties(event)));
      }
      case "refuse" -> {
        event.allow(kind, "anchors", "tracked");
        events.add(new Event.Refused(event.at(kind).text(), null, ties(event)));
      }
      case "ack", "fail" -> {
        event.allow(kind);
        event
            .at(kind)
            .numbers()
            .forEach(input -> events.add(new Event.Settled(kind.equals("ack"), input)));
      }
      case "saved" -> {
        event.allow(kind, "value");
        events.add(
            new Event.Changed(
                StateText.keyText(event.at(kind).value()), false, event.at("value").value()));
      }
      case "removed" -> {
        event.allow(kind);
        events.add(new Event.Changed(StateText.keyText(event.at(kind).value()), true, null));
      }
      case "applied" -> {
        event.allow(kind);
        event.at(kind).numbers().forEach(input -> events.add(new Event.Applied(input)));
      }
      case "log" -> {
        event.allow(kind, "level");
        events.add(
            new Event.Logged(
                event.at(kind).text(), event.has("level") ? event.at("level").number() : null));
      }
      case "error" -> {
        event.allow(kind, "retry");
        List<Long> retry =
            event.has("retry")
                ? event.at("retry").numbers().stream().map(Long::valueOf).sorted().toList()
                : null;
        events.add(new Event.Reported(event.at(kind).text(), retry));
      }
      case "count", "gauge" -> {
        event.allow(kind, "value");
        events.add(
            new Event.Measured(
                kind.equals("gauge"), event.at(kind).text(), event.at("value").amount()));
      }
      default -> event.reject("an event is 'sync' or 'finish', or has one of the keys " + KINDS);
    }
  }

  private static Event.Ties ties(CaseNode event) {
    Set<Long> anchors =
        event.has("anchors")
            ? event.at("anchors").numbers().stream()
                .map(Long::valueOf)
                .collect(Collectors.toCollection(TreeSet::new))
            : null;
    return new Event.Ties(
        anchors, event.flag("tracked"), event.has("id") ? event.at("id").value() : null);
  }
}
