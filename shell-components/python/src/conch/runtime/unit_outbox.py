"""The outbox of a stateless bolt whose handlers are units: see docs/reference/protocol.md#units."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any

from ..protocol.messages import Reply, Route
from ..protocol.streams.stream import weight_of
from .flat_emits import FlatEmits
from .outbox import MOST_EMITS, Outbox

# A handler's emits stream once they are larger than this. A small one counts as its memory.
MOST_UNIT_BYTES = 16 << 20
EMIT_BYTES = 64
# How often the host hears that a handler is still emitting, and so is not hung.
_SIGN_OF_LIFE_SECS = 0.1


class Aside(list[Any]):
    """The anchors of an emit that another thread or task made, which is no part of the handler."""


class UnitOutbox(Outbox):
    """While handlers run, what is before `done` can be sent.

    The handlers' thread sets `done` with no lock, so then only that thread shortens the queues.
    """

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # Verdicts come first, so that no mark has another thread's ack without its emits.
        self.queues = (self.acks, self.fails, self.refusals, self.emits)
        self.flat = FlatEmits(self.emits)
        # Whether a flat emit must call `attend`. It costs less than minding `room`, and is set
        # every few milliseconds, before each write, and when the background thread goes to sleep.
        self.due = True
        self.running = False
        self._thread = threading.get_ident()
        # `worked` and the length of each queue, at the end of the last handler.
        self.done = self._sent = self._mark()
        # The `worked` before the last large handler, its bytes, and how many entries those cover.
        self._large = (-1, 0, 0)
        self._last_sign = (0.0, self.done)
        self._everything = False

    def _mark(self) -> tuple[int, ...]:
        return (self.worked, *map(len, self.queues))

    def is_own_thread(self) -> bool:
        return threading.get_ident() == self._thread

    @contextmanager
    def turn(self, held: Container[Any]) -> Iterator[None]:
        """Surrounds handlers, or one that another has called and that can fail alone."""
        if not self.is_own_thread():
            yield
            return
        with self._writing:
            self.flat.cut()
            outer, self.running = self.running, True
            self.done, self._large = self._mark(), (-1, 0, 0)
        try:
            yield
        except BaseException:
            self.drop((), held)
            raise
        finally:
            self.done, self._large = self._mark(), (-1, 0, 0)
            self.running = outer
            if self.asleep:
                self.wake()

    def cut(self) -> None:
        if threading.get_ident() == self._thread:
            self.flat.cut()
        elif os.getpid() == self._pid:
            with self._writing:
                self.flat.cut()

    def attend(self) -> None:
        if os.getpid() == self._pid:
            with self._writing:  # So it waits while the host is behind.
                self.due = False
                super().attend()

    def _write(self, data: bytes) -> None:
        with self._writing:
            self.due = True
            super()._write(data)

    def drop(self, inputs: Sequence[Any], held: Container[Any]) -> None:
        """Drops the running handler's emits, but for those of inputs that it has acked already."""

        def stays(tag: Any) -> bool:
            ids = [tag] if type(tag) is int else tag or inputs
            acked = (id_ for id_ in ids if id_ > 0 and id_ not in held and id_ not in self.fails)
            return type(tag) is Aside or any(acked)

        if self.is_own_thread():
            with self._writing:
                start, end = max(self.done[-1], self._sent[-1]), len(self.emits)
                entries = iter(self.flat.rows(start, end))
                kept = [entry for entry in zip(entries, entries, entries) if stays(entry[2])]
                self.flat.mixed |= bool(kept)
                self.emits[start:end] = chain.from_iterable(kept)
                self.flat.forget_after(start)

    def flush_all(self) -> None:
        with self._writing:
            self._everything = True
            try:
                self.flush()
            finally:
                self._everything = False

    def _make_room(self) -> None:
        if os.getpid() != self._pid:
            return
        with self._writing:
            self.flush()
            emits, sent = self.emits, self._sent[-1]
            worked, size, counted = self._large
            if worked != self.done[0]:
                size = counted = 0
            end = len(emits)
            if sent + counted < end and size <= MOST_UNIT_BYTES:
                rows = self.flat.rows(sent + counted, end)[1::3]
                size += sum(max(weight_of(row), EMIT_BYTES) for row in rows)
            self._large = (self.done[0], size, end - sent)
            if size > MOST_UNIT_BYTES:
                self.flush_all()
            self.room, self._weight = len(emits) + 3 * MOST_EMITS, 0

    def _take_reply(self) -> Reply | None:
        running, start, done = self.running, self._sent, self.done
        end = self._mark()
        if running and not self._everything:
            at = max(start[-1], done[-1])
            while at < end[-1] and _is_aside(self.emits, at):
                at += 3
            if at < end[-1] or end[0] != done[0]:
                end = (*map(max, start[:-1], done[:-1]), at)
        acks, fails, refusals = (q[a:b] for q, a, b in zip(self.queues, start[1:-1], end[1:-1]))
        emits = self.flat.columns(start[-1], end[-1])
        self.flat.forget_before(end[-1])
        self._sent, self.due = end, True
        if end[-1] == len(self.emits):
            self._weight = 0
        if not running or self.is_own_thread():
            for queue, length in zip(self.queues, end[1:]):
                del queue[:length]
            self.flat.shift(end[-1])
            self.done = self._sent = (end[0], 0, 0, 0, 0)
            self.room = len(self.emits) + 3 * MOST_EMITS
        else:
            self.emits[start[-1] : end[-1]] = repeat(None, end[-1] - start[-1])
        if start == end:
            return self._sign_of_life()
        worked = end[0] - start[0]
        return Reply(emits[0::3], emits[1::3], emits[2::3], refusals, acks, fails, worked)

    def _sign_of_life(self) -> Reply | None:
        (then, seen), now, mark = self._last_sign, time.monotonic(), self._mark()
        if mark == self._sent or mark == seen or now - then < _SIGN_OF_LIFE_SECS:
            return None
        self._last_sign = (now, mark)
        return Reply()

    def _has_work(self) -> bool:
        self.due = True
        return bool(self.frames) or self._mark() != self._sent


def _is_aside(emits: list[Any], at: int) -> bool:
    return type(emits[at]) is Route and type(emits[at + 2]) is Aside
