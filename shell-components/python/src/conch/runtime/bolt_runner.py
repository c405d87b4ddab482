"""Calls a bolt's handlers, and does its anchoring, acking and failing."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Callable

from ..exceptions import EmitError, StateError
from ..protocol.messages import Batch, Refusal
from ..protocol.streams.stream import TIMER_STREAM, raise_if_unreadable
from ..protocol.streams.values import describe
from ..tuples import Tuple
from .emitter import CURRENT
from .handlers import is_async
from .runner import Runner, is_overridden, retry_reason
from .session import Session
from .timers import Timers, key_of
from .unit_outbox import Aside, UnitOutbox

if TYPE_CHECKING:
    from ..bolt import Bolt
    from ..state.transactions import Transactions

_MOST_CONCURRENCY = 100_000
SETTLED_ANCHOR = "it has an anchor that was already acked or failed"


class BoltRunner(Runner):
    role = "bolt"
    handler_names = (
        *Runner.handler_names,
        "process",
        "process_tick",
        "process_timer",
        "ack",
        "fail",
    )
    acks_on_return = True
    takes_columns = False
    component: Bolt

    @classmethod
    def of(cls, component: Any, session: Session) -> Runner:
        concurrency, name = component.concurrency, type(component).__name__
        if type(concurrency) is not int or not 1 <= concurrency <= _MOST_CONCURRENCY:
            problem = f"must be an int from 1 to {_MOST_CONCURRENCY}"
        elif concurrency == 1:
            return cls(component, session)
        elif cls is not BoltRunner:
            problem = "a bolt that takes batches or columns runs one call at a time"
        elif not is_async(component.process):
            problem = f"{name}.process is not an 'async def', so its calls cannot overlap"
        else:
            from .concurrent_runner import ConcurrentRunner

            return ConcurrentRunner(component, session)
        sys.exit(f"conch: {name}.concurrency is {concurrency!r:.100}, but {problem}")

    def __init__(self, bolt: Bolt, session: Session) -> None:
        super().__init__(bolt, session)
        self.units = self.outbox if isinstance(self.outbox, UnitOutbox) else None
        self._timers = Timers(self.handshake)
        self._calls = self.handlers.calls
        self._warned_of_stray = False
        # The id of the timer whose handler is running.
        self._firing: Any = None
        # While a handler of several inputs runs: their ids, and where they came from.
        self._several: tuple[list[Any], list[Any]] | None = None
        # The input in hand, which only a bolt with keyless inputs takes the time to note.
        self._noted: list[Tuple] = []
        # Added to the number of inputs worked through, this gives the id of the one in hand.
        self._id_offset = 0
        self.emit = self.emitter.compile_bolt_emit(bolt, self._emit_with_options, self._calls)
        if not is_overridden(bolt.emit):
            bolt.emit = self.emit  # type: ignore[method-assign]

    def withholds(self) -> bool:
        return super().withholds() or self.takes_columns

    def _set_up(self) -> None:
        if self.transactions:
            self.transactions.inputs_wait = self.inbox.has_batch
        super()._set_up()
        # Every emit reads this, and Python is quicker to find it on the instance than the class.
        if type(type(self.component).auto_anchor) is bool:
            self.component.auto_anchor = self.component.auto_anchor
        if self.component.concurrency != self.concurrency:
            name = type(self.component).__name__
            sys.exit(f"conch: {name} sets concurrency too late: set it on the class or in __init__")

    def serve(self) -> None:
        with self._calls.plain:
            self._serve()

    def _serve(self) -> None:
        while True:
            if (message := self._next_message()) is None:
                continue
            if self.transactions and message.get("command") == "state":
                self.transactions.expire(message["state"])
                continue
            batch = self.codec.batch(message, self.takes_columns)
            del message  # Its lists may go into the state, which counts references to them.
            if batch.ids:
                if self.handshake.offered:  # Storm's own host forgets no input.
                    self.held.compact(self.handshake.max_held)
                self._in_turn(self._work_through, batch)
                if len(batch.ids) > 1 or not self.inbox.waiting:
                    self.outbox.flush()
            else:
                if batch.flush:
                    self._process_gathered()
                self.outbox.flush()
                self.outbox.send({"command": "sync"})

    def _process_gathered(self) -> None:
        """Processes the inputs that wait for a tick or a timer."""

    def _work_through(self, batch: Batch) -> None:
        """The loop runs for every input, so on its common way it calls no Python but `handle`."""
        bolt, emitter, transactions = self.component, self.emitter, self.transactions
        outbox: Any = self.outbox
        handle = bolt.process_tick if batch.is_tick else bolt.process
        if not batch.readable or batch.has_timers or (self._timers.keyless and not batch.is_tick):
            handle = self._dispatch
        calls_ack = self.acks_on_return and is_overridden(bolt.ack)
        acks_itself = self.acks_on_return and not calls_ack
        held, acks, tuples = self.held.recent, outbox.acks, batch.tuples
        units = self.units
        if transactions:
            transactions.on_input = not batch.is_tick
            if self.handshake.stateful:
                self._id_offset = batch.ids[0] - outbox.worked
            _, fails, refusals, applied, emits, changes = outbox.queues
            loans, snapshots, orphans, large = transactions.unsettled
            rest: deque[Tuple] = deque()
            tuples = chain(unread := iter(tuples), _drained(rest))
        elif units:
            cuts = units.flat.cuts
            _, fails, refusals, emits = units.queues
        held.update(batch.ids)
        for tup in tuples:
            emitter.current = id_ = tup.id
            try:
                if (result := handle(tup)) is not None:
                    self.handlers.finish(result)
                if units:  # This is `emitter.work_on`, spelt out.
                    cuts += (len(emits), emitter.current)
                emitter.current = None
                if acks_itself and bolt.auto_ack:
                    try:
                        held.remove(id_)
                        acks.append(id_)
                    except KeyError:
                        pass  # The handler gave its own verdict.
                elif calls_ack and bolt.auto_ack and not is_timer(tup):
                    self.handlers.call(bolt.ack, tup)
            except Exception as error:
                self._abandon(error, [tup])
            outbox.worked = worked = outbox.worked + 1
            if outbox.asleep:
                outbox.wake()
            if transactions is None:
                if units:
                    units.done = (worked, len(acks), len(fails), len(refusals), len(emits))
                continue
            if loans or snapshots or orphans or large or refusals:
                try:
                    transactions.settle()
                except (StateError, EmitError) as error:
                    self._abandon(error, [tup])
                if loans or large:
                    # Lets go of the batch's columns, whose lists may be in the state by now.
                    rest.extend(unread)
            if id_ in held and len(changes) > outbox.committed[-1] and not batch.is_tick:
                self._note_applied(transactions, id_)
            # This is `transactions.commit`, spelt out.
            outbox.committed = (
                worked,
                len(acks),
                len(fails),
                len(refusals),
                len(applied),
                len(emits),
                len(changes),
            )
            if outbox.overflows:
                outbox.empty()

    def _dispatch(self, tup: Tuple) -> Any:
        """The slower way to a handler, for a batch that may hold more than ordinary inputs."""
        raise_if_unreadable(tup.values)
        self._noted = [tup._replace(values=None)]
        if not is_timer(tup):
            return self.component.process(tup)
        *key, at = tup.values
        self._firing = tup.id
        try:
            self.handlers.finish(self.component.process_timer(key_of(key), at))
        finally:
            self._firing = None
        return self.give_verdict(tup, self.outbox.acks)

    def set_timer(self, at: datetime) -> None:
        with self._calls.current() as call:
            inside = self._is_inside(call)
            if inside and self._several:
                entry = self._timers.emit(at, *self._several)
            elif inside and self.transactions and self.transactions.on_input:
                entry = self._timers.emit(at, [self._id_offset + self.outbox.worked], self._noted)
            else:
                entry = self._timers.emit(at, [], ())
            self.outbox.emits += entry
        self.outbox.attend()

    def _is_inside(self, call: object) -> bool:
        """Whether the caller, whose context has this call, is part of the running handler."""
        loop = self.handlers.loop
        return bool(call or self._calls.in_plain_code() or (loop and loop.runs_returned_task()))

    def _note_applied(self, transactions: Transactions, id_: Any) -> None:
        """The handler has changed the state, and left its input held."""
        transactions.applied.append(id_)

    def _abandon(self, error: Exception, tups: list[Any], shown: Any = None) -> None:
        """Undoes a handler that has raised, reports it, and fails its inputs."""
        self.emitter.work_on(None)
        if self.transactions:
            self.transactions.undo()
        elif self.units:
            self.units.drop([tup.id for tup in tups], self.held)
        try:
            self._survive(
                error, shown or (tups[0] if len(tups) == 1 else tups[:10]), self._ids_of(tups)
            )
        finally:
            if self._fails_after(error):
                for tup in tups:
                    if is_timer(tup):
                        self.give_verdict(tup, self.outbox.fails)
                    else:
                        self.handlers.call(self.component.fail, tup)

    def _ids_of(self, tups: list[Any]) -> list[Any]:
        """Takes tuples or ids, and leaves out ticks."""
        if tups and isinstance(tups[0], Tuple):
            return [tup.id for tup in tups if not self.component.is_tick(tup)]
        return tups

    def _fails_after(self, error: Exception) -> bool:
        return self.component.auto_fail or self.handshake.stateful or bool(retry_reason(error))

    def _in_turn(self, work: Callable[..., object], *args: Any) -> None:
        if self.units:
            with self.units.turn(self.held):
                work(*args)
        else:
            super()._in_turn(work, *args)

    def _emit_with_options(
        self, tup: Any, stream: str | None, anchors: Any, task: int | None, need_task_ids: bool
    ) -> list[int] | None:
        if self._calls.in_plain_code() or self._calls.in_awaited_call():
            return self._emit_from(True, tup, stream, anchors, task, need_task_ids)
        with self._calls.current() as call:
            if self._is_inside(call):
                return self._emit_from(True, tup, stream, anchors, task, need_task_ids)
        return self._emit_from(False, tup, stream, anchors, task, need_task_ids)

    def _emit_from(
        self,
        inside: bool,
        tup: Any,
        stream: str | None,
        anchors: Any,
        task: int | None,
        need_task_ids: bool,
    ) -> list[int] | None:
        firing = self._firing if inside else None
        if anchors is None and inside:
            tag: Any = CURRENT if self.component.auto_anchor else firing
        elif anchors is None:
            tag = None
            self._note_stray()
        else:
            tag = self._anchor_ids(anchors)
            if self.handshake.stateful and self.transactions:
                if not self.transactions.can_anchor_to(tag):
                    self.emitter.refuse(stream, EmitError(SETTLED_ANCHOR), tag)
                    return [] if need_task_ids else None
            if firing and firing not in tag:
                tag.append(firing)
            tag = tag or None
        if self.units and not inside and not (tag and self.emitter.current in tag):
            tag = Aside(tag or ())
        if need_task_ids:
            return self.emitter.emit(tup, stream, tag, task, True)
        return self.emitter.senders[stream if task is None else (stream, task)](tup, tag)

    def _anchor_ids(self, anchors: Any) -> list[Any]:
        ids = []
        for anchor in [anchors] if isinstance(anchors, (Tuple, str)) else anchors:
            id_ = anchor.id if isinstance(anchor, Tuple) else anchor
            if type(id_) is not self.codec.id_type:
                raise TypeError(f"an anchor is an input Tuple or its id, not {describe(id_)}")
            if not self.handshake.offered and id_ not in self.held:
                raise EmitError(f"cannot anchor to input {id_}: it has been acked or failed")
            ids.append(id_)
        return ids

    def _has_input_in_hand(self) -> bool:
        return self.emitter.current is not None

    def _note_stray(self) -> None:
        """The user may think that this emit is anchored, as in a pool that a handler joins."""
        if self.component.auto_anchor and self._has_input_in_hand() and not self._warned_of_stray:
            self._warned_of_stray = True
            self.component.log(
                "An emit from a thread, task or callback outside the handler has no anchor: "
                "give it anchors=[tup], or anchors=[] if it needs none",
                "warn",
            )

    def give_verdict(self, tup: Any, verdicts: list[Any]) -> None:
        """Adds an input to the outbox's acks or fails, unless it has had its verdict."""
        id_ = tup.id if isinstance(tup, Tuple) else tup
        try:
            self.held.recent.remove(id_)
        except KeyError:
            if not self.held.remove_older(id_):
                return
        current = self.emitter.current
        if current == id_:
            self.emitter.work_on(None)
        elif isinstance(current, list):
            self.emitter.work_on([other for other in current if other != id_] or None)
        verdicts.append(id_)
        if self.outbox.asleep:
            self.outbox.wake()

    def _ack_all(self, tups: Iterable[Any]) -> None:
        ack: Callable[[Any], None] = self.component.ack
        if is_overridden(ack):
            ack = partial(self.handlers.call, ack)
        for tup in tups:
            ack(tup)

    def _fail_refused(self, refusal: Refusal) -> None:
        for id_ in refusal.tag if isinstance(refusal.tag, list) else [refusal.tag]:
            self.handlers.call(self.component.fail, id_)


def is_timer(tup: Any) -> bool:
    return isinstance(tup, Tuple) and tup.stream == TIMER_STREAM and tup.component == "__system"


def _drained(queue: deque[Tuple]) -> Iterator[Tuple]:
    while queue:
        yield queue.popleft()
