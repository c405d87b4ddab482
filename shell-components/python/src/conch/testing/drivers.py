"""What a test calls: each method runs the component's own loop until it has no more to do."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, Callable, TypeVar

from ..bolt import Bolt
from ..component import Component
from ..protocol import redaction
from ..protocol.framing import framing_named
from ..protocol.streams import timestamps
from ..protocol.streams.checks import check_row
from ..protocol.streams.handshake import Handshake
from ..protocol.streams.tables import Table
from ..protocol.streams.values import BadValue
from ..runtime.batching_runner import TicklessRunner
from ..runtime.bolt_runner import BoltRunner
from ..runtime.emitter import Emitter
from ..runtime.session import Session
from ..runtime.timers import key_of
from ..spout import Spout
from .clock import EPOCH, Timer
from .declarations import Declarations, Schema, Streams
from .host import Emit, Host, Idle

_OWN_TASK = 1
_SOURCE_TASK = 2

_Self = TypeVar("_Self", bound="_Driver")


class _Driver:
    def __init__(
        self,
        component: Component,
        offer: dict[str, Any],
        conf: Mapping[str, Any] | None,
        context: Mapping[str, Any] | None,
        tables: Mapping[str, Table] | None,
        task_ids: Iterable[int],
        raises: bool,
        state: Mapping[Any, Any] | None,
    ) -> None:
        if hasattr(component, "_host_runner"):
            raise ValueError("this component has been started before; make a new one")
        if state is not None:
            offer = {"state": {"key": []}, **offer}
        name = type(component).__name__
        own = {"taskid": _OWN_TASK, "componentid": name, "task->component": {_OWN_TASK: name}}
        handshake = {
            "conf": {"topology.name": "test", redaction.SETTING: True, **(conf or {})},
            "context": {**own, **(context or {})},
            "pidDir": "",
            "conch": {"version": 1, "batch": True, "maxFrameBytes": 32 << 20, **offer},
        }
        self._raises = raises
        self._host = host = Host(handshake, list(task_ids))
        self.emits = host.emits
        self.logs = host.logs
        self.errors = host.errors
        self.retries = host.retries
        self.metrics = host.metrics
        self._closed = False
        session = Session(framing_named("json"), host, host)
        self._runner = component._host_runner_class.of(component, session)
        self._runner.on_exception = host.exceptions.append
        self._capture = self._runner.configure()
        self._runner.tables.update(tables or {})
        if state is not None:
            host.restore(state)

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def state(self) -> dict[Any, Any]:
        """What the component has committed, as a new child would get it."""
        return dict(self._host.state)

    def close(self) -> list[Emit]:
        """Ends the component in an orderly way. Returns late emits, which a host would lose."""
        if self._closed:
            return []
        try:
            return self._run(self._runner.close)
        finally:
            self._closed = True

    def flush(self) -> list[Emit]:
        """Takes in what the component did by itself, as on a thread, and returns those emits."""
        return self._run(self._serve)

    def _serve(self) -> None:
        self._runner.serve()

    def _command(self, message: dict[str, Any]) -> list[Emit]:
        self._host.send(message)
        return self._run(self._serve)

    def _run(self, work: Callable[[], object]) -> list[Emit]:
        if self._closed:
            raise ValueError("the driver has been closed")
        before, exceptions = len(self.emits), self._host.exceptions
        # Only meanwhile, so that one test's log does not get the lines of the next.
        root, logs = logging.getLogger(), self._capture
        level = root.level
        logs.attach()
        redaction.configure(self._host.handshake.conf)
        try:
            work()
        except Idle:
            pass
        except SystemExit:
            if not (self._raises and exceptions):
                raise
        finally:
            self._runner.outbox.flush()
            root.removeHandler(logs.handler)
            root.setLevel(level)
            first = exceptions[:1]
            exceptions.clear()
        if first and self._raises:
            raise first[0]
        return self.emits[before:]


class BoltDriver(_Driver):
    """Starts a bolt, and gives it tuples and ticks. `acked`, `failed` and `retried` list ids."""

    def __init__(
        self,
        bolt: Bolt,
        *,
        inputs: Streams,
        outputs: Streams = (),
        schema: Schema | None = None,
        sources: Sequence[str] = ("source",),
        conf: Mapping[str, Any] | None = None,
        context: Mapping[str, Any] | None = None,
        tables: Mapping[str, Table] | None = None,
        task_ids: Iterable[int] = (),
        raises: bool = True,
        state: Mapping[Any, Any] | None = None,
        key: Sequence[str] = (),
        time: datetime = EPOCH,
        ttl: timedelta | None = None,
    ) -> None:
        if not isinstance(bolt, Bolt):
            raise TypeError(f"expected an instance of a Bolt, got {bolt!r}")
        declared = Declarations(schema)
        given = declared.streams(inputs)
        streams = [stream for stream in given if stream["stream"] != "__tick"]
        tick = next((stream for stream in given if stream not in streams), declared.tick())
        offered = [{**stream, "component": source} for source in sources for stream in streams]
        offer: dict[str, Any] = {
            "inputs": [*offered, {**tick, "component": "__system"}],
            "outputs": declared.streams(outputs),
            "records": declared.records(),
        }
        self._key = [key] if isinstance(key, str) else list(key)
        if state is not None:
            types = _key_types(self._key, streams)
            offer["state"] = {"key": types}
            offer["inputs"].insert(-1, {**declared.timers(types), "component": "__system"})
            grouping = {"type": "FIELDS", "fields": self._key}
            groupings = dict.fromkeys(sources, {each["stream"]: grouping for each in streams})
            context = {"source->stream->grouping": groupings, **(context or {})}
        super().__init__(bolt, offer, conf, context, tables, task_ids, raises, state)
        self._clock = clock = self._host.clock
        clock.now, clock.ttl = _aware(time), ttl
        clock.changed_at = dict.fromkeys(clock.changed_at, time)
        self.acked = self._host.acked
        self.failed = self._host.failed
        self.retried = self._host.retried
        self._sources = sources
        self._ids = itertools.count(1)
        self._tick_ids = itertools.count(-1, -1)
        # A test writes an input as the component before this one would emit it.
        self._upstream = Handshake(
            {"conf": {}, "context": {}, "pidDir": "", "conch": {**offer, "outputs": streams}}
        )
        self._instances = Emitter(self._upstream, self._runner.inbox, self._runner.outbox)
        if state is not None:
            self._host.send({"command": "batch", "groups": []})  # It ends the restore.
        self._run(self._runner.initialize)

    def _serve(self) -> None:
        if isinstance(self._runner, TicklessRunner):
            BoltRunner.serve(self._runner)  # Its own method starts a timer.
        else:
            self._runner.serve()

    def send(self, values: Any, stream: str | None = None, source: str | None = None) -> list[Emit]:
        """Gives the bolt one tuple, in any form that `emit` takes, and returns what it emitted.

        The first tuple has the id 1, the next 2, and so on.
        """
        return self.send_batch([values], stream, source)

    def send_batch(
        self, tuples: Iterable[Any], stream: str | None = None, source: str | None = None
    ) -> list[Emit]:
        """Gives the bolt several tuples at once, as one call of a `ColumnBolt` takes them."""
        written = [self._input(values, stream, source) for values in tuples]
        if not written:
            return []
        ids = list(itertools.islice(self._ids, len(written)))
        self._host.held.update(ids)
        if self._host.handshake.stateful:
            self._host.keys.update(zip(ids, itertools.starmap(self._key_in, written)))
        return self._batch(ids[0], _SOURCE_TASK, written)

    def tick(self) -> list[Emit]:
        """Gives the bolt a tick, and returns what it emitted."""
        inputs = self._host.handshake.inputs
        return self._batch(next(self._tick_ids), -1, [(len(inputs) - 1, [1] * inputs[-1].width)])

    @property
    def timers(self) -> list[Timer]:
        """The timers that are set, earliest first."""
        return self._clock.in_order()

    def set_time(self, now: datetime) -> list[Emit]:
        """Moves the time on, with the timers and the expiry that are due. Returns the emits."""
        clock, before, fired = self._clock, len(self.emits), set[Timer]()
        if _aware(now) < clock.now:
            raise ValueError(f"the time is {clock.now}, and cannot go back")
        while timer := next((t for t in self.timers if t.at <= now and t not in fired), None):
            fired.add(timer)
            clock.now = max(clock.now, timer.at)
            self._host.expire(timer.at - timedelta(milliseconds=1))
            self._fire(timer)
        clock.now = now
        self._host.expire(now)
        self.flush()
        return self.emits[before:]

    def _fire(self, timer: Timer) -> None:
        host, id_ = self._host, next(self._ids)
        columns = self._clock.timers.pop(timer)
        host.held.add(id_)
        host.keys[id_] = timer.key, columns
        row = [*columns, timestamps.to_text(timer.at)]
        try:
            self._batch(id_, -1, [(len(host.handshake.inputs) - 2, row)])
        finally:
            if id_ in self.failed or id_ in self.retried:
                self._clock.timers[timer] = columns

    def _key_in(self, input_: int, row: Any) -> tuple[Any, list[Any]]:
        source = self._host.handshake.inputs[input_]
        columns = [[value] for value in row]
        source.read(columns)
        places = list(map(source.fields.index, self._key))
        return key_of([columns[at][0] for at in places]), [row[at] for at in places]

    def flush_batches(self) -> list[Emit]:
        """Has a batching bolt process all that it has gathered, as at the end of a run."""
        return self._command({"command": "batch", "groups": [], "flush": True})

    def _input(self, values: Any, stream: str | None, source: str | None) -> tuple[int, Any]:
        """The position of a tuple's stream among the inputs, and its values in wire form."""
        try:
            values, stream = self._instances.untyped(values, stream)
            output = self._upstream.output(stream)
            row = output.write(values)
            check_row(row, output.columns or [], self._upstream.types)
        except BadValue as bad:
            raise ValueError(f"cannot send this input: {bad}") from None
        inputs = [(each.component, each.stream) for each in self._host.handshake.inputs]
        key = (source or self._sources[0], output.stream)
        if key not in inputs:
            raise ValueError(f"'{source}' is not one of the sources {list(self._sources)}")
        return inputs.index(key), row

    def _batch(self, id_: int, task: int, written: Sequence[tuple[int, Any]]) -> list[Emit]:
        groups = [
            {"input": input_, "task": task, "count": 1, "columns": [[value] for value in row]}
            for input_, row in written
        ]
        return self._command({"command": "batch", "id": id_, "groups": groups})


class SpoutDriver(_Driver):
    """Starts and activates a spout, asks it for tuples, and acks and fails them."""

    def __init__(
        self,
        spout: Spout,
        *,
        outputs: Streams,
        schema: Schema | None = None,
        conf: Mapping[str, Any] | None = None,
        context: Mapping[str, Any] | None = None,
        tables: Mapping[str, Table] | None = None,
        task_ids: Iterable[int] = (),
        raises: bool = True,
        state: Mapping[Any, Any] | None = None,
    ) -> None:
        if not isinstance(spout, Spout):
            raise TypeError(f"expected an instance of a Spout, got {spout!r}")
        declared = Declarations(schema)
        offer = {"outputs": declared.streams(outputs), "records": declared.records()}
        super().__init__(spout, offer, conf, context, tables, task_ids, raises, state)
        spout._host_runner.paced = False
        self._host.id_of = spout._host_runner.ids_by_number.get
        self._host.send({"command": "activate"})  # It ends a restore, too.
        self._run(self._runner.initialize)
        self.flush()

    @property
    def finished(self) -> bool:
        """Whether the spout has said that it has no more tuples."""
        return self._host.finished

    def next(self) -> list[Emit]:
        """Calls `next_tuple` once, unless the spout has finished, and returns what it emitted."""
        return self._request(1)

    def ack(self, tup: Any) -> list[Emit]:
        """Acks an `Emit`, or the oldest tuple with this id, and returns what the spout emitted."""
        return self._request(0, acks=[self._take(tup)])

    def fail(self, tup: Any) -> list[Emit]:
        """Fails a tuple, given as to `ack`, and returns what the spout emitted."""
        return self._request(0, fails=[self._take(tup)])

    def activate(self) -> list[Emit]:
        return self._command({"command": "activate"})

    def deactivate(self) -> list[Emit]:
        return self._command({"command": "deactivate"})

    def _take(self, tup: Any) -> int:
        for number, emit in self._host.pending.items():
            if (emit is tup) if isinstance(tup, Emit) else (emit.id == tup):
                del self._host.pending[number]
                return number
        raise ValueError(f"{tup!r} is not pending: it has no id, or has been acked or failed")

    def _request(
        self, room: int, acks: Sequence[int] = (), fails: Sequence[int] = ()
    ) -> list[Emit]:
        refused, self._host.refused = self._host.refused, []
        ack, fail = _ranges(acks), _ranges([*refused, *fails])
        return self._command({"command": "next", "room": room, "ack": ack, "fail": fail})


def _key_types(key: list[str], streams: list[dict[str, Any]]) -> list[Any]:
    types: dict[str, Any] = {}
    for stream in streams:
        types = {column["name"]: column["type"] for column in stream["columns"]}
        if not types.keys() >= set(key):
            raise ValueError(f"the input '{stream['name']}' lacks a field of the key {key}")
    return [types[name] for name in key]


def _aware(time: datetime) -> datetime:
    if time.utcoffset() is None:
        raise ValueError("the time needs a time zone, such as timezone.utc")
    return time


def _ranges(numbers: Sequence[int]) -> list[int]:
    return [part for number in numbers for part in (number, 1)]
