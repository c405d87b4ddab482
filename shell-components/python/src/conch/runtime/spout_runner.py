"""Calls a spout's handlers, and keeps the ids of its tuples."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Callable

from ..exceptions import EmitError, StormWentAwayError
from ..protocol.messages import Command, Refusal
from ..protocol.streams.stream import WrittenRow
from .handlers import is_async, is_awaitable
from .interrupts import Interrupted, interrupter
from .runner import Runner, is_overridden
from .session import Session

if TYPE_CHECKING:
    from ..spout import Spout
    from .pending import PendingCall

# How long one command keeps making tuples before the host gets its turn.
_TURN_SECS = 0.003
# How long a command waits for an async `next_tuple`, and so how late an ack or fail can be.
_PENDING_SECS = 0.05
# The pause before a `next_tuple` that keeps raising doubles from the first to the second.
_LEAST_PAUSE_SECS, _MOST_PAUSE_SECS = 0.001, 0.1


class SpoutRunner(Runner):
    role = "spout"
    handler_names = (*Runner.handler_names, "next_tuple", "ack", "fail", "activate", "deactivate")
    component: Spout

    def __init__(self, spout: Spout, session: Session) -> None:
        super().__init__(spout, session)
        # The host sees only numbers, so an id can be any object and comes back as itself.
        self.ids_by_number: dict[int, Any] = {}
        self._id_numbers = itertools.count(1)
        self._emit_count = 0
        # The numbers of refused tuples that the host has not heard of, and so will not fail.
        self._refused: list[int] = []
        # A test has each `next_tuple` called at once, and awaited to its end.
        self.paced = True
        self._pause = 0.0
        self._pending: PendingCall | None = None
        if is_async(spout.next_tuple):
            self._pending_call()  # Its executor must be there before the set-up uses one.
        if not is_overridden(spout.emit):
            spout.emit = self.emit  # type: ignore[method-assign]

    def emit(
        self,
        tup: Any,
        tup_id: Any = None,
        stream: str | None = None,
        direct_task: int | None = None,
        need_task_ids: bool = False,
    ) -> list[int] | None:
        self._emit_count += 1
        number = None
        if tup_id is not None:
            number = next(self._id_numbers)
            self.ids_by_number[number] = tup_id
        try:
            if need_task_ids:
                return self.emitter.emit(tup, stream, number, direct_task, True)
            key = stream if direct_task is None else (stream, direct_task)
            return self.emitter.senders[key](tup, number)
        except Exception:
            if number:
                del self.ids_by_number[number]
            raise

    def copy_for_replay(self, tup: Any, stream: str | None) -> tuple[Any, str | None]:
        try:
            tup, stream = self.emitter.untyped(tup, stream)
            return WrittenRow(self.emitter.route(stream, None).output.write(tup)), stream
        except EmitError:
            return tup, stream  # The emit refuses it.

    def interrupter(self) -> Callable[[], None] | None:
        return interrupter(SpoutRunner._emit_until.__code__)

    def serve(self) -> None:
        try:
            while True:
                if (message := self._next_message()) is None:
                    continue
                self._in_turn(self._obey, self.codec.command(message))
                self.outbox.worked += 1
                self.outbox.flush()
        except (StormWentAwayError, Interrupted):
            if self._pending:
                self._pending.cancel()
            raise StormWentAwayError from None

    def _obey(self, command: Command) -> None:
        spout, full = self.component, self._emit_count + command.room
        self._deliver(command.acks, self._whole(spout.ack))
        self._deliver(command.fails, fail := self._whole(spout.fail))
        while self._refused:
            self._deliver([self._refused.pop(0)], fail)
        try:
            if command.name == "next":
                self._next(full)
            elif command.name == "activate":
                self.handlers.finish(self._whole(spout.activate)())
            elif command.name == "deactivate":
                self.handlers.finish(self._whole(spout.deactivate)())
        except Exception as error:
            self._survive(error)

    def _whole(
        self, handler: Callable[..., object], finish: Callable[[Any], object] | None = None
    ) -> Callable[..., object]:
        """With state, each call of the handler happens whole, or is undone and raises."""
        if (transactions := self.transactions) is None:
            return handler
        outbox: Any = self.outbox
        ids, may_wait, finish = self.ids_by_number, bool(finish), finish or self.handlers.finish
        loans, snapshots, orphans, large = transactions.unsettled

        def call(*args: Any) -> None:
            pending, finished = len(ids), outbox.finished
            if outbox.behind and may_wait:
                outbox.empty()  # Or the earlier calls' emits would wait with this one.
            try:
                if (result := handler(*args)) is not None:
                    finish(result)
                if loans or snapshots or orphans or large or outbox.refusals:
                    transactions.settle()
            except Exception:
                while len(ids) > pending:
                    ids.popitem()
                outbox.finished = finished
                transactions.undo()
                raise
            transactions.commit(0)

        return call

    def _fail_refused(self, refusal: Refusal) -> None:
        self._refused.append(refusal.tag)

    def _deliver(self, numbers: Iterable[int], handle: Callable[[Any], object]) -> None:
        for tup_id in map(self.ids_by_number.pop, numbers, itertools.repeat(None)):
            if tup_id is not None:
                try:
                    if (result := handle(tup_id)) is not None:
                        self.handlers.finish(result)
                except Exception as error:
                    self._survive(error)

    def _next(self, full: int) -> None:
        if (before := self._emit_count) >= full:
            return
        if self._pause and self.paced:
            time.sleep(self._pause)
        pause, self._pause = self._pause, 0.0
        try:
            self._emit_until(full, self._whole(self.component.next_tuple, self._await))
        except Exception:
            if self._emit_count == before or self.transactions:
                self._pause = min(2 * pause or _LEAST_PAUSE_SECS, _MOST_PAUSE_SECS)
            raise

    def _pending_call(self) -> PendingCall:
        if self._pending is None:
            from .pending import PendingCall

            self._pending = PendingCall(self.handlers.started_loop(), self.handlers.calls)
        return self._pending

    def _await(self, result: Any) -> bool:
        """Takes what `next_tuple` returned, and returns whether the call has ended."""
        if not is_awaitable(result):
            return True
        self._pending_call().start(result)
        return self._await_pending()

    def _await_pending(self) -> bool:
        # With state, a call is a transaction, which no ack or fail may be part of.
        secs = _PENDING_SECS if self.paced and not self.transactions else None
        return not (self._pending and self._pending.task) or self._pending.wait(secs)

    def _emit_until(self, full: int, next_tuple: Callable[[], object]) -> None:
        if not self._await_pending():
            return
        outbox, clock = self.outbox, time.monotonic
        deadline = clock() + _TURN_SECS
        while (before := self._emit_count) < full and not outbox.finished:
            if (result := next_tuple()) is not None and not self._await(result):
                return
            if self._emit_count == before or clock() > deadline:
                return
