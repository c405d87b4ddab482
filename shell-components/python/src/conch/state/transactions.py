"""Makes each handler of a stateful component or a column bolt happen whole or not at all."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Callable

from ..exceptions import EmitError, StateError
from ..protocol.messages import Refusal
from ..protocol.streams.handshake import Handshake
from ..runtime.held import HeldIds
from ..runtime.inbox import Inbox
from ..runtime.logs import LEVELS
from ..runtime.outbox import Outbox
from .mapping import OUTSIDE_HANDLERS, State
from .outbox import CommittingOutbox, Mark


class Transactions:
    def __init__(
        self,
        handshake: Handshake,
        outbox: Outbox,
        held: HeldIds,
        fail_anchors: Callable[[Refusal], None],
    ) -> None:
        """`fail_anchors` takes a refusal that no handler will answer for."""
        assert isinstance(outbox, CommittingOutbox)
        self._outbox, self._held, self._fail_anchors = outbox, held, fail_anchors
        self.state = state = State(handshake, outbox.changes, outbox.framing.frame)
        state._in_handler = False
        outbox.keys, outbox.stateful = state._keys, handshake.stateful
        outbox.on_stray_refusal = self._report_stray
        outbox.catch_up = state._save_large
        # Whether another turn is sure to follow at once, so that a commit can wait for it.
        self.inputs_wait: Callable[[], bool] = lambda: False
        self.applied = outbox.applied
        # While these are empty, and nothing was refused, a handler needs no `settle`.
        self.unsettled = (state._loans, state._snapshots, state._orphans.watched, state._busy)
        # Whether this turn's handlers are those of inputs, not of a tick or a timer.
        self.on_input = False
        # The last commit, if the state's snapshots are from after it, and so cannot undo to it.
        self._settled_since: Mark | None = None
        # Which handler last processed batches, and the room that they take in the list of changes.
        self._batched = (-1, 0)
        self._kept_without_warning = 100

    def restore(self, inbox: Inbox) -> None:
        """Reads the state, up to the first message of another kind."""
        while (message := inbox.message()).get("command") == "state":
            self.state._restore(message["state"])
        inbox.waiting.appendleft(message)

    def expire(self, text: str) -> None:
        """Takes in the keys that the host has removed."""
        with self._outbox.turn:
            self.state._restore(text)

    @property
    def in_turn(self) -> bool:
        return self._outbox.handler_thread is not None

    @contextmanager
    def turn(self, report: Callable[[Exception], None]) -> Iterator[None]:
        """Surrounds handlers. `report` takes an error of the work done since the last turn."""
        outbox = self._outbox
        with outbox.turn:
            outbox.handler_thread, self.state._in_handler = threading.get_ident(), True
            went_well = False
            try:
                self._commit_work_between_handlers(report)
                yield
                self._warn_of_kept_values()
                went_well = True
            except BaseException:
                self.undo()
                raise
            finally:
                if outbox.behind and not (went_well and self.inputs_wait()):
                    outbox.empty()
                outbox.handler_thread = None
                self.state._in_handler = self.on_input = False
                if outbox.asleep:
                    outbox.wake()

    def _commit_work_between_handlers(self, report: Callable[[Exception], None]) -> None:
        """What threads and tasks have done must not be undone with the next handler."""
        outbox = self._outbox
        outbox.committed = outbox.mark()
        if self.state._loans or self.state._busy:
            try:
                self._settle_state()
            except StateError as error:
                self.undo()
                report(error)
            outbox.committed = outbox.mark()

    def check_nothing_is_unsaved(self) -> None:
        """At the end, raises StateError if a value was changed in place after the last handler."""
        with self._outbox.turn:
            self._outbox.committed = self._outbox.mark()
            if self.state._settle():
                self.undo()
                raise StateError(OUTSIDE_HANDLERS)

    def _report_stray(self, refusal: Refusal) -> None:
        self._outbox.error(str(refused(refusal)))
        self._fail_anchors(refusal)

    def can_anchor_to(self, ids: list[int]) -> bool:
        """The running handler's verdicts do not count: the host takes a commit's emits first."""
        if self._held.recent.issuperset(ids):
            return True
        outbox = self._outbox
        _, acks, fails, *_ = outbox.committed
        settled = outbox.acks[acks:] + outbox.fails[fails:] if self.in_turn else []
        return all(id_ < 0 or id_ in self._held or id_ in settled for id_ in ids)

    def _warn_of_kept_values(self) -> None:
        if len(self.state._loans) > self._kept_without_warning:
            self._kept_without_warning = 10 * len(self.state._loans)
            self._outbox.log(
                f"The component keeps references to {len(self.state._loans)} values of its state, "
                "and each is checked after every tuple: look them up when needed, or keep copies",
                LEVELS["warn"],
            )

    def only_batches_changed_the_state(self) -> bool:
        """Of the handler that has just ended."""
        outbox = self._outbox
        return self._batched == (outbox.worked - 1, len(outbox.changes) - outbox.committed[-1])

    def settle(self) -> None:
        """Saves what was changed in place, or raises StateError, or EmitError for a refusal."""
        outbox = self._outbox
        if outbox.stateful and outbox.refusals:
            raise refused(outbox.refusals[0])
        outbox.weigh(self._settle_state())

    def _settle_state(self) -> int:
        size, outbox, busy = self.state._settle(), self._outbox, self.state._busy
        unsaved = bool(busy) and any(large.unsaved for large in busy.values())
        outbox.behind |= unsaved
        if outbox.behind and (not unsaved or time.monotonic() > outbox.rest_until):
            outbox.overflows += 1  # So the runner has the outbox emptied after this handler.
        return size

    def lend_only_plain_values(self) -> None:
        """For a runner whose handlers call one another: a large value can undo only the last."""
        self.state._least_large = float("inf")

    def end_batch(self, ids: Sequence[Any]) -> None:
        """Like `settle`, for a handler of several inputs, which it may have left held."""
        self.settle()
        mark = self._outbox.savepoint or self._outbox.committed
        if len(self._outbox.changes) > mark[-1]:
            self._outbox.applied += self._held.among(ids)

    def commit(self, worked: int) -> None:
        """Ends a handler of this many inputs, so that its work can be sent."""
        outbox = self._outbox
        outbox.worked += worked
        outbox.committed = outbox.mark()
        if outbox.overflows:
            outbox.empty()
        elif outbox.asleep:
            outbox.wake()

    @contextmanager
    def inner(self) -> Iterator[None]:
        """Surrounds a handler that another may have called, and that can fail alone."""
        self.settle()
        outbox = self._outbox
        outer = outbox.savepoint
        mark = outbox.savepoint = outbox.mark()
        # Committing is safe unless that would send half of the caller's work.
        alone = outer is None and not self.on_input and mark[-2:] == outbox.committed[-2:]
        try:
            yield
        finally:
            outbox.savepoint = outer
        if outer is None:
            earlier = self._batched[1] if self._batched[0] == outbox.worked else 0
            self._batched = (outbox.worked, earlier + len(outbox.changes) - mark[-1])
        if alone:
            self.commit(0)
        else:
            self._settled_since = outbox.committed

    def undo(self) -> None:
        """Takes back the changes, emits and acks of the handler that is running."""
        outbox = self._outbox
        mark = outbox.savepoint or outbox.committed
        if mark is self._settled_since:
            self.state._snapshots.clear()
        _, acks, _, refusals, applied, emits, changes = mark
        self.state._undo(changes)
        self._held.recent.update(outbox.acks[acks:])
        del outbox.emits[emits:], outbox.acks[acks:], outbox.refusals[refusals:]
        del outbox.applied[applied:]


def refused(refusal: Refusal) -> EmitError:
    return EmitError(f"refused an emit on stream '{refusal.stream}': {refusal.reason}")
