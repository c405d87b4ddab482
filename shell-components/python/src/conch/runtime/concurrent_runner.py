"""Runs a bolt's async handlers side by side: see docs/reference/protocol.md#concurrency.

What a handler emits, settles and changes stays in its `Unit`, and reaches the outbox in one step.
"""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any, Callable

from ..exceptions import EmitError, StormWentAwayError
from ..protocol.messages import Refusal, Route
from ..protocol.streams.stream import Input, Row, raise_if_unreadable, weight_of
from ..protocol.streams.values import BadValue
from ..state.drafts import Draft, SharedState
from ..state.transactions import Transactions, refused
from ..tuples import Tuple
from .bolt_runner import SETTLED_ANCHOR, BoltRunner, is_timer
from .calls import Call
from .handlers import finished
from .schedule import Schedule
from .session import Session
from .timers import key_of
from .unit_outbox import EMIT_BYTES, MOST_UNIT_BYTES

if TYPE_CHECKING:
    from ..bolt import Bolt

# The key of a stateless bolt's ticks, so that two never overlap.
_TICKS = object()


class Unit(Call):
    """The handler of one input, or with none the set-up."""

    def __init__(self, tup: Tuple | None, is_tick: bool = False, readable: bool = True) -> None:
        super().__init__()
        self.tup: Any = tup
        self.id: Any = tup.id if tup else None
        self.is_tick, self.readable, self.is_timer = is_tick, readable, is_timer(tup)
        self.key: Any = None
        self.alone = self.worked = False
        # How many heartbeats came just after the input.
        self.syncs = 0
        self.emits: list[tuple[Route, Row, Any]] = []
        self.size = 0
        self.refusals: list[Refusal] = []
        # By id: the outbox's acks or its fails.
        self.verdicts: dict[Any, list[Any]] = {}
        self.draft: Draft | None = None


class ConcurrentRunner(BoltRunner):
    def __init__(self, bolt: Bolt, session: Session) -> None:
        self.concurrency = bolt.concurrency
        super().__init__(bolt, session)
        self._loop = self.handlers.started_loop()
        self._schedule = Schedule[Unit](self.concurrency)
        # In the order of the inputs, from the first whose handler has not ended.
        self._unworked: deque[Unit] = deque()
        self._due_syncs = 0
        # The loop keeps only weak references to its tasks.
        self._tasks: dict[Unit, asyncio.Task[None]] = {}
        self._fatal: BaseException | None = None
        self._state: SharedState | None = None
        self._key_columns = {
            (i.component, i.name): self._grouped_on(i) for i in self.handshake.inputs
        }

    def _grouped_on(self, source: Input) -> list[int]:
        width = len(self.handshake.state_key)
        if source.is_timer:
            return list(range(width))
        fields = self.handshake.grouping(source).get("fields", ())
        return list(map(source.fields.index, fields)) if len(fields) == width else []

    def initialize(self) -> None:
        if not self.handshake.stateful:
            return self._set_up()
        self.transactions = Transactions(self.handshake, self.outbox, self.held, self._fail_refused)
        self.transactions.restore(self.inbox)
        self._state = SharedState(self.handshake, self.transactions.state, self._calls)
        vars(self.component).setdefault("state", self._state)
        if not any(self._key_columns.values()):
            problem = "concurrency has no effect: with state, only inputs grouped by fields overlap"
            self.component.log(problem, "warn")
        with self._calls.running(unit := Unit(None)):
            self._set_up()
        self._settle(unit)
        self._release(unit)

    def _closing_steps(self) -> Iterator[Callable[[], object]]:
        yield from super()._closing_steps()
        if self._state is not None:
            yield self._state._check_kept

    def serve(self) -> None:
        try:
            while True:
                self._step(reads=self.inbox.can_poll())
        except StormWentAwayError:
            while self._unworked:
                self._step(reads=False)
            self._send()
            raise

    def _step(self, reads: bool) -> None:
        """Starts what can start, sends what has ended, and waits until there is more to do."""
        schedule, waiting = self._schedule, self.inbox.waiting
        while waiting and not schedule.is_full:
            self._take(waiting.popleft())
        while unit := schedule.start_next():
            self._tasks[unit] = self._loop.start(self._run(unit))
        self._send()
        if schedule.is_full or (self._unworked and not reads):
            self._loop.run_for(None)
        else:
            self.inbox.wait()
        self._guarded(self._loop.run_deferred)
        if self._fatal:
            raise self._fatal

    def _send(self) -> None:
        self.outbox.flush()
        for _ in range(self._due_syncs):
            self.outbox.send({"command": "sync"})
        self._due_syncs = 0

    def _take(self, message: dict[str, Any]) -> None:
        if self.transactions and message.get("command") == "state":
            return self.transactions.expire(message["state"])
        batch = self.codec.batch(message)
        if not batch.ids and self._unworked:
            self._unworked[-1].syncs += 1
        elif not batch.ids:
            self._due_syncs += 1
        if self.handshake.offered:
            self.held.compact(self.handshake.max_held)
        self.held.recent.update(batch.ids)
        for tup in batch.tuples:
            unit = Unit(tup, batch.is_tick, batch.readable)
            if self.transactions:
                columns = self._key_columns[tup.component, tup.stream]
                with suppress(BadValue):  # The state has no such key.
                    unit.key = (
                        self.transactions.state._keys.parts([tup.values[at] for at in columns])
                        or None
                    )
                unit.alone = unit.key is None
            elif batch.is_tick:
                unit.key = _TICKS
            self._unworked.append(unit)
            self._schedule.add(unit)

    async def _run(self, unit: Unit) -> None:
        try:
            try:
                with self._calls.running(unit):
                    await self._handle(unit)
                self._settle(unit)
            except asyncio.CancelledError as error:
                cancelled = RuntimeError("the handler was cancelled")
                cancelled.__cause__ = error
                await self._abandon_unit(unit, cancelled)
            except Exception as error:
                await self._abandon_unit(unit, error)
            else:
                with self.outbox.paused():
                    self._release(unit)
                    self._count(unit)
        except StormWentAwayError:
            self._count(unit)
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            self._fatal = error
        del self._tasks[unit]
        self._schedule.end(unit)
        self._loop.stop_if_idle()
        self.outbox.attend()  # Another handler may block the loop before it stops.

    async def _handle(self, unit: Unit) -> None:
        bolt, tup = self.component, unit.tup
        if not unit.readable:
            raise_if_unreadable(tup.values)
        if unit.is_timer:
            *key, at = tup.values
            await finished(bolt.process_timer(key_of(key), at))
            self.give_verdict(tup, self.outbox.acks)
        else:
            await finished(bolt.process_tick(tup) if unit.is_tick else bolt.process(tup))
            if bolt.auto_ack:
                await finished(bolt.ack(tup))  # type: ignore[func-returns-value]

    def _settle(self, unit: Unit) -> None:
        """Raises if what the handler has done cannot be sent."""
        if isinstance(self._fatal, SystemExit):
            raise self._fatal  # This handler may be the cause.
        if self._state is not None:
            self._check_state_attribute(self._state)
            self._state._check_kept()
            if unit.refusals:
                raise refused(unit.refusals[0])
            if unit.draft is not None:
                unit.draft._settle()
        for route, _, tag in unit.emits:
            if not self._can_anchor(tag):
                raise refused(Refusal(route.output.name, SETTLED_ANCHOR, tag))

    def _can_anchor(self, tag: Any) -> bool:
        """Another handler may have settled an anchor since the emit. A tick always will do."""
        return all(id_ in self.held or (type(id_) is int and id_ < 0) for id_ in _ids(tag))

    def _release(self, unit: Unit) -> None:
        outbox = self.outbox
        with outbox.paused():
            self._release_emits(unit)
            outbox.refusals += unit.refusals
            for id_, verdicts in unit.verdicts.items():
                super().give_verdict(id_, verdicts)
            if unit.draft is not None and self._state is not None and self.transactions:
                if unit.draft.save() and unit.id in self.held and not unit.is_tick:
                    self.transactions.applied.append(unit.id)
                self._state._watch(unit.draft)

    def _release_emits(self, unit: Unit) -> None:
        for entry in unit.emits:
            self.outbox.emits += entry
        unit.emits.clear()

    def _count(self, unit: Unit) -> None:
        unit.worked, unworked = True, self._unworked
        unit.tup = unit.draft = None  # A slow handler before it keeps it in the queue.
        while unworked and unworked[0].worked:
            self._due_syncs += unworked.popleft().syncs
            self.outbox.worked += 1

    async def _abandon_unit(self, unit: Unit, error: Exception) -> None:
        """Undoes a handler that has raised, reports it, and fails its input."""
        acks, fails = self.outbox.acks, self.outbox.fails
        if self._state is not None:
            if unit.draft is not None:
                self._state._watch(unit.draft)
            unit.draft, unit.refusals = None, []
            unit.verdicts = {id_: to for id_, to in unit.verdicts.items() if to is fails}
        acked = {id_ for id_, to in unit.verdicts.items() if to is acks}
        unit.emits = [
            entry
            for entry in unit.emits
            if acked.intersection(_ids(entry[2]) or [unit.id]) and self._can_anchor(entry[2])
        ]
        # An overridden `fail` may await, and may emit or change the state as a handler does.
        failing = Unit(unit.tup)
        failing.key, failing.verdicts = unit.key, unit.verdicts
        try:
            with self._calls.running(failing):
                if self._fails_after(error) and unit.is_timer:
                    self.give_verdict(unit.tup, fails)
                elif self._fails_after(error):
                    await finished(self.component.fail(unit.tup))  # type: ignore[func-returns-value]
            self._settle(failing)
        except BaseException:
            self._survive(error, unit.tup)
            raise
        failing.emits[:0], failing.refusals[:0] = unit.emits, unit.refusals
        # The host takes an error to be the cause of the fails that follow it.
        with self.outbox.paused():
            self.outbox.flush()
            try:
                self._survive(error, unit.tup, [] if unit.id in acked else self._ids_of([unit.tup]))
            finally:
                self._release(failing)
                self._count(unit)
                self.outbox.flush()

    def _is_inside(self, call: object) -> bool:
        return False  # A handler's own work does not take the ways that ask this.

    def _has_input_in_hand(self) -> bool:
        return self._schedule.running > 0

    def _emit_with_options(
        self, tup: Any, stream: str | None, anchors: Any, task: int | None, need_task_ids: bool
    ) -> list[int] | None:
        with self._calls.current() as unit:
            if isinstance(unit, Unit):
                return self._emit_in(
                    unit, tup, stream, self._tag(unit, anchors), task, need_task_ids
                )
        return self._emit_from(False, tup, stream, anchors, task, need_task_ids)

    def _tag(self, unit: Unit, anchors: Any) -> Any:
        if anchors is None:
            anchored = self.component.auto_anchor or unit.is_timer
            return unit.id if anchored and unit.id not in unit.verdicts else None
        ids = self._anchor_ids(anchors)
        return ids + [unit.id] * (unit.is_timer and unit.id not in ids) or None

    def _emit_in(
        self, unit: Unit, tup: Any, stream: str | None, tag: Any, task: int | None, asks: bool
    ) -> list[int] | None:
        if asks and task is None:
            if self._state is None:
                self._release_emits(unit)
            return self.emitter.emit(tup, stream, tag, None, True)
        try:
            entry = self.emitter.written(tup, stream, tag, task)
        except EmitError as error:
            unit.refusals.append(self.emitter.refusal(stream, error, tag))
            return [] if asks else None
        unit.emits.append(entry)
        unit.size += max(weight_of(entry[1]), EMIT_BYTES)
        if unit.size > MOST_UNIT_BYTES and self._state is None:
            self._release_emits(unit)
            self.outbox.attend()
        return [task] if asks and task is not None else None

    def give_verdict(self, tup: Any, verdicts: list[Any]) -> None:
        with self._calls.current() as unit:
            if isinstance(unit, Unit):
                unit.verdicts.setdefault(tup.id if isinstance(tup, Tuple) else tup, verdicts)
                return
        super().give_verdict(tup, verdicts)

    def set_timer(self, at: datetime) -> None:
        with self._calls.current() as unit:
            if isinstance(unit, Unit) and unit.tup and not unit.is_tick:
                return unit.emits.append(self._timers.emit(at, [unit.id], [unit.tup]))
        super().set_timer(at)


def _ids(tag: Any) -> list[Any]:
    return tag if isinstance(tag, list) else [] if tag is None else [tag]
