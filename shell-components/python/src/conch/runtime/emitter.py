"""Turns a call of `emit` into an entry of the outbox, or a refusal."""

from __future__ import annotations

import operator
import threading
from itertools import repeat
from operator import length_hint
from typing import Any, Callable

from ..exceptions import EmitError, SchemaMismatchError
from ..protocol.messages import Refusal, Route
from ..protocol.passed_on import PassedOn
from ..protocol.streams.binding import Binding, stream_name
from ..protocol.streams.handshake import Handshake
from ..protocol.streams.stream import Output, Row
from ..protocol.streams.values import BadValue, are_scalars
from ..typed import Stream
from . import quick_emit
from .calls import Calls
from .inbox import Inbox
from .outbox import MOST_BYTES, MOST_EMITS, Outbox
from .unit_outbox import UnitOutbox

# As a tag: whatever the bolt is working on when the emit is queued. Looking it up any earlier
# would let another thread's emit anchor to an input that has been acked in between.
CURRENT = object()


# Takes what `emit` was given, and its tag.
Sender = Callable[[Any, Any], None]


class _Senders(dict[Any, Sender]):
    """By stream, or for a direct emit by stream and task. Each is made when it is first used."""

    make: Callable[[Any], Sender]

    def __missing__(self, key: Any) -> Sender:
        return self.make(key)


class Emitter:
    def __init__(
        self, handshake: Handshake, inbox: Inbox, outbox: Outbox, passed_on: PassedOn | None = None
    ) -> None:
        self.current: Any = None
        self.senders = _Senders()
        self.senders.make = self._new_sender
        self._makers: dict[Output, Any] = {}
        self._handshake = handshake
        self._inbox = inbox
        self._outbox = outbox
        self._passed_on = passed_on
        self._units = outbox if isinstance(outbox, UnitOutbox) else None
        if self._units:
            self._units.flat.current = lambda: self.current
        self._routes: dict[Any, Route] = {}
        self._column_routes: dict[Route, Route] = {}
        self._bindings: dict[tuple[type[Stream], str], Binding] = {}
        self._asking = threading.Lock()

    def compile_bolt_emit(
        self, bolt: object, with_options: Callable[..., Any], calls: Calls
    ) -> Callable[..., list[int] | None]:
        """A bolt's whole `emit`. With no options, it is the default stream's sender itself."""
        route, slow = self._route_and_slow_sender(None, None)
        flat = False
        if self._units and route and route.output.columns:
            flat, self._units.flat.route = True, self._column_route(route)
        # As globals these cost a call nothing, unlike the variables of a closure.
        names = {"route": route, "slow": slow, "bolt": bolt, "with_options": with_options}
        names.update(senders=self.senders, tag=CURRENT)
        names.update(in_plain_code=calls.in_plain_code, in_awaited_call=calls.in_awaited_call)
        return self._compile(quick_emit.BOLT_EMIT, route, flat, **names)()  # type: ignore[no-any-return]

    def work_on(self, tag: Any) -> None:
        """Changes what emits are anchored to."""
        if self._units and self._units.running:
            self._units.cut()
        self.current = tag

    def _expect_entries(self) -> None:
        if self._units:
            self._units.flat.mixed = True

    def _new_sender(self, key: Any) -> Sender:
        self._expect_entries()
        route, sender = self._route_and_slow_sender(*(key if type(key) is tuple else (key, None)))
        if route:
            if route.output not in self._makers:
                self._makers[route.output] = self._compile(quick_emit.SENDER, route, False)
            sender = self._makers[route.output](route, sender)
        if route or key is None:  # An instance of a generated class needs no default stream.
            self.senders[key] = sender
        return sender

    def _route_and_slow_sender(
        self, stream: str | None, task: int | None
    ) -> tuple[Route | None, Sender]:
        def slow(tup: Any, tag: Any) -> None:
            self.emit(tup, stream, tag, task, False)

        try:
            return self.route(stream, task), slow
        except EmitError:
            return None, slow

    def _compile(self, head: str, route: Route | None, flat: bool, /, **names: Any) -> Any:
        output = route.output if route and route.output.columns is not None else None
        names.update(emitter=self, outbox=self._outbox, emits=self._outbox.emits)
        names.update(types=self._handshake.types, passed_on=self._passed_on)
        step = self._step(output) if output else None
        return quick_emit.compile_maker(head, output, step, flat, CURRENT=CURRENT, **names)

    def _step(self, output: Output) -> str | None:
        return quick_emit.CHECK_LATER if self._checks_can_wait(output) else quick_emit.CHECK_NOW

    def _checks_can_wait(self, output: Output) -> bool:
        # Storm's own host takes no refusals, so there every value is checked in the call.
        return self._handshake.offered and not output.converts

    def emit(
        self, tup: Any, stream: str | None, tag: Any, task: int | None, need_task_ids: bool
    ) -> list[int] | None:
        """The full way, which takes any emit. A sender is quicker."""
        self._expect_entries()
        try:
            if is_typed := isinstance(tup, Stream):
                tup, stream = self.untyped(tup, stream)
            if need_task_ids or not is_typed:
                route = self.route(stream, task)
                row = self._written(route, tup, tag)
        except EmitError as error:
            self.refuse(stream, error, tag)
            return [] if need_task_ids else None
        if is_typed and not need_task_ids:
            return self.senders[stream if task is None else (stream, task)](tup, tag)
        if need_task_ids and task is None:
            return self._ask(Route(route.output, None, True), row, tag)
        outbox = self._outbox
        outbox.emits += (route, row, self.current if tag is CURRENT else tag)
        if outbox.asleep or len(outbox.emits) > outbox.room:
            outbox.attend()
        return [task] if need_task_ids and task is not None else None

    def written(
        self, tup: Any, stream: str | None, tag: Any, task: int | None
    ) -> tuple[Route, Row, Any]:
        """An emit as an entry, for the caller to queue. Raises EmitError."""
        tup, stream = self.untyped(tup, stream)
        route = self.route(stream, task)
        return route, self._written(route, tup, tag), tag

    def _written(self, route: Route, tup: Any, tag: Any) -> Row:
        row = route.output.write(tup)
        if self._handshake.types.weight > quick_emit.WEIGHT_STEP:
            self.pass_weight_on()
        return row

    def pass_weight_on(self) -> None:
        types = self._handshake.types
        weight, types.weight = types.weight, 0
        self._outbox.weigh(weight)

    def emit_columns(
        self, names: list[str] | None, columns: list[list[Any]], stream: str | None, tags: list[Any]
    ) -> None:
        """Takes private lists of one length. Any but columns of scalars are emitted row by row."""
        if len(tags) > MOST_EMITS:
            for start in range(0, len(tags), MOST_EMITS):
                part = slice(start, start + MOST_EMITS)
                self.emit_columns(names, [column[part] for column in columns], stream, tags[part])
            return
        route = self.route(stream, None)
        fields = [column.name for column in route.output.columns or ()]
        if names is not None and set(names) == set(fields):
            columns = [columns[names.index(field)] for field in fields]
            names = None
        if (
            names is None
            and 0 < len(columns) == len(fields)
            and self._checks_can_wait(route.output)
            and all(map(are_scalars, columns))
            and (weight := sum(map(_weight_of_column, columns))) <= MOST_BYTES
            and self._can_stay_columns(route.output, columns, weight)
        ):
            self._outbox.weigh(weight)
            if tags:
                self._outbox.emits += (self._column_route(route), tuple(columns), tags)
            self._outbox.attend()
            return
        send = self.senders[stream]
        for row, tag in zip(zip(*columns) if columns else repeat(()), tags):
            send(row if names is None else dict(zip(names, row)), tag)

    def _column_route(self, route: Route) -> Route:
        if route not in self._column_routes:
            self._column_routes[route] = Route(route.output, None, False)
            self._column_routes[route].by_row = route
        return self._column_routes[route]

    def _can_stay_columns(self, output: Output, columns: list[list[Any]], weight: int) -> bool:
        return True

    def untyped(self, tup: Any, stream: str | None) -> tuple[Any, str | None]:
        """Turns an instance of a generated class into its flat values and its stream."""
        if not isinstance(tup, Stream):
            return tup, stream
        stream = stream or stream_name(type(tup), self._handshake.types)
        try:
            return self._flatten(tup, stream), stream
        except BadValue as bad:
            bad.stream = stream
            raise

    def _flatten(self, instance: Stream, stream: str) -> Row:
        key = (type(instance), stream)
        if key not in self._bindings:
            output = self._handshake.output(stream)
            try:
                self._bindings[key] = Binding(
                    type(instance), output.name, output.columns or (), self._handshake.types
                )
            except SchemaMismatchError as error:
                raise BadValue(str(error)) from None
        return self._bindings[key].write(instance)

    def route(self, stream: str | None, task: int | None) -> Route:
        key = stream if task is None else (stream, task)
        if key not in self._routes:
            self._routes[key] = self._new_route(stream, task)
        return self._routes[key]

    def _new_route(self, stream: str | None, task: int | None) -> Route:
        output = self._handshake.output(stream)
        if task is not None and not 0 < operator.index(task) < 2**31:
            raise BadValue(f"direct_task {task} is not a task's id")
        return Route(output, None if task is None else operator.index(task), False)

    def _ask(self, route: Route, row: Row, tag: Any) -> list[int]:
        if self._outbox.withholds:
            raise EmitError(
                "a column bolt cannot use need_task_ids: its emits leave when the handler ends"
            )
        with self._asking:
            self._outbox.emits += (route, row, self.current if tag is CURRENT else tag)
            self._outbox.flush_all()
            return [] if route.refused else self._inbox.task_ids()

    def refuse(self, stream: str | None, error: EmitError, tag: Any) -> None:
        self._outbox.refuse(self.refusal(stream, error, tag))

    def refusal(self, stream: str | None, error: EmitError, tag: Any) -> Refusal:
        """Raises EmitError under Storm's own host, which takes none."""
        stream = getattr(error, "stream", None) or stream
        try:
            name = self._handshake.output(stream).stream
        except EmitError:
            name = str(stream or "default")
        if not self._handshake.offered:
            raise EmitError(f"cannot emit to stream '{name}': {error}") from None
        return Refusal(name, str(error), self.current if tag is CURRENT else tag)


def _weight_of_column(values: list[Any]) -> int:
    has_text = values and (type(values[0]) is str or values[0] is None)
    return 16 * len(values) + (sum(map(length_hint, values)) if has_text else 0)
