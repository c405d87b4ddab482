"""A host in memory: the two streams of a component, and what it has written to one of them."""

from __future__ import annotations

import copy
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Callable, NamedTuple, TypeVar

from ..exceptions import EmitError
from ..protocol import json_frames, state_text
from ..protocol.batched import from_ranges
from ..protocol.streams import timestamps
from ..protocol.streams.checks import check_row
from ..protocol.streams.handshake import Handshake
from ..protocol.streams.stream import TIMER_STREAM, Input
from ..protocol.streams.values import BadValue
from ..state.mapping import State
from ..tuples import Tuple
from ..typed import Stream
from .clock import Clock

_Stream = TypeVar("_Stream", bound=Stream)
_LEVELS = ("trace", "debug", "info", "warn", "error")


class Idle(BaseException):
    """Leaves the component's loop where it would wait for the host."""


class Log(NamedTuple):
    level: str
    text: str


class Metric(NamedTuple):
    name: str
    value: Any


@dataclass(frozen=True)
class Emit:
    """A tuple, with its values as the next bolt would get them."""

    stream: str
    values: list[Any]
    anchors: list[int]
    """The ids of a bolt's inputs."""
    id: Any
    """A spout's own id, or None."""
    task: int | None
    """The target of a direct emit."""
    _tuple: Tuple = field(repr=False, compare=False)

    @property
    def record(self) -> dict[str, Any]:
        """The values by field name, with flattened records put together again."""
        return self._tuple.record

    def to(self, kind: type[_Stream]) -> _Stream:
        return self._tuple.to(kind)


class Host:
    """Speaks the batched form in JSON. It is the component's input stream and its output stream."""

    def __init__(self, handshake: dict[str, Any], task_ids: list[int]) -> None:
        self.handshake = Handshake(handshake)
        self.emits: list[Emit] = []
        self.acked: list[int] = []
        self.failed: list[int] = []
        # The inputs of handlers that raised Retry, which are not in `failed`, and the reasons.
        self.retried: list[int] = []
        self.retries: list[str] = []
        self._to_retry: set[int] = set()
        self.logs: list[Log] = []
        self.errors: list[str] = []
        self.metrics: list[Metric] = []
        self.finished = False
        self.state: dict[Any, Any] = {}
        self.exceptions: list[Exception] = []
        # A bolt's inputs with no verdict yet.
        self.held: set[int] = set()
        self.clock = Clock()
        # The key of each input of a stateful bolt, and its columns in wire form.
        self.keys: dict[int, tuple[Any, list[Any]]] = {}
        # A spout's tuples in flight, by the number that the host knows, and those it refused.
        self.pending: dict[int, Emit] = {}
        self.refused: list[int] = []
        self.id_of: Callable[[int], Any] = lambda number: None
        self._task_ids = task_ids
        self._unread = deque([json_frames.frame(handshake)])
        self._frames = json_frames.FrameReader()
        self._readers: dict[str, Input] = {}

    def send(self, message: Any) -> None:
        self._unread.append(json_frames.frame(message))

    def restore(self, entries: Mapping[Any, Any]) -> None:
        """Sends a starting state, or raises StateError for one that could not have been saved."""
        state = State(self.handshake, [], json_frames.frame)
        state.update({key: copy.deepcopy(value) for key, value in entries.items()})
        state._settle()
        self._send_state(list(state), list(state._saved.values()))

    def expire(self, by: datetime) -> None:
        if keys := self.clock.expired(by):
            self._send_state(keys, [state_text.ABSENT] * len(keys))

    def _send_state(self, keys: list[Any], values: list[Any]) -> None:
        text = state_text.write(keys, values)
        self._change(text)
        self.send({"command": "state", "state": text})

    def _change(self, text: str) -> None:
        for key, value in zip(*state_text.read(text)):
            key = tuple(key) if isinstance(key, list) else key
            if value is state_text.ABSENT:
                self.state.pop(key, None)
                self.clock.changed_at.pop(key, None)
            else:
                self.state[key] = value
                self.clock.changed_at[key] = self.clock.now

    def read(self, size: int) -> bytes:
        if not self._unread:
            raise Idle
        return self._unread.popleft()

    def write(self, data: memoryview) -> int:
        for message in self._frames.feed(bytes(data)):
            self._receive(message)
        return len(data)

    def flush(self) -> None:
        """Nothing is buffered."""

    def _receive(self, message: dict[str, Any]) -> None:
        command = message.get("command")
        if command == "reply":
            self._reply(message)
        elif command == "refuse":
            anchors, number = message.get("anchors", []), message.get("id")
            self._refuse(message["stream"], message["msg"], anchors, number)
        elif command == "log":
            self.logs.append(Log(_LEVELS[message["level"]], message["msg"]))
        elif command == "error" and "retry" in message:
            self.retries.append(message["msg"])
            self._to_retry.update(message["retry"])
        elif command == "error":
            self.errors.append(message["msg"])
        elif command == "metrics":
            self.metrics.append(Metric(message["name"], message["params"]))

    def _reply(self, reply: dict[str, Any]) -> None:
        groups = reply.get("groups", [])
        order = reply.get("order") or [n for n, g in enumerate(groups) for _ in range(g["count"])]
        rows = [iter(range(group["count"])) for group in groups]
        for number in order:
            self._emit(groups[number], next(rows[number]))
        self._settle(from_ranges(reply.get("fail", ())), self.failed)
        self._settle(from_ranges(reply.get("ack", ())), self.acked)
        if "state" in reply:
            self._change(reply["state"])
        self.finished |= reply.get("finished", False)

    def _emit(self, group: dict[str, Any], row: int) -> None:
        tag = group["anchors"][row] if "anchors" in group else None
        # A tick's id is negative, and anchoring to it does nothing.
        anchors = [id_ for id_ in (tag if isinstance(tag, list) else [tag]) if id_ and id_ > 0]
        if group["stream"] == TIMER_STREAM:
            for anchor in anchors:
                self.clock.set_timer(*self.keys[anchor], timestamps.parse(group["columns"][0][row]))
            return
        number = group["ids"][row] if "ids" in group else None
        try:
            if not self.held.issuperset(anchors):
                raise BadValue("an anchor was already acked or failed")
            tup = self._read(group["stream"], [column[row] for column in group["columns"]])
        except BadValue as bad:
            self._refuse(group["stream"], str(bad), anchors, number)
            tasks = []
        else:
            id_ = self.id_of(number) if number else None
            self.emits.append(
                Emit(tup.stream, list(tup.values), anchors, id_, group.get("task"), tup)
            )
            if number:
                self.pending[number] = self.emits[-1]
            tasks = self._task_ids
        if group.get("need_task_ids"):
            self.send(tasks)

    def _read(self, stream: str, values: list[Any]) -> Tuple:
        output, types = self.handshake.output(stream), self.handshake.types
        check_row(values, output.columns or [], types)
        if stream not in self._readers:
            self._readers[stream] = Input("", stream, output.name, output.columns or [], types)
        reader, columns = self._readers[stream], [[value] for value in values]
        reader.read(columns)
        return Tuple(0, "", output.name, 0, reader.values_type._make(c[0] for c in columns))

    def _refuse(self, stream: str, reason: str, anchors: list[int], number: int | None) -> None:
        self.errors.append(f"refused an emit to stream '{stream}': {reason}")
        self.exceptions.append(EmitError(self.errors[-1]))
        self._settle(anchors, self.failed)
        if number:
            self.refused.append(number)

    def _settle(self, ids: Any, verdicts: list[int]) -> None:
        for id_ in ids:
            if id_ in self.held:
                self.held.remove(id_)
                retried = verdicts is self.failed and id_ in self._to_retry
                (self.retried if retried else verdicts).append(id_)
