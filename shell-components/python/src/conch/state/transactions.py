"""Makes each handler of a stateful bolt or a column bolt happen whole, or not at all."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..exceptions import StateError
from ..tuples import Tuple
from ..wire.messages import Batch
from .mapping import State
from .outbox import CommittingOutbox, Mark

if TYPE_CHECKING:
    from ..bolt import Bolt


class Transactions:
    def __init__(self, bolt: Bolt, outbox: CommittingOutbox) -> None:
        self._bolt = bolt
        self._outbox = outbox
        self._state = State(bolt._host_handshake, outbox.changes, outbox.framing.frame)
        outbox.keys = self._state._keys
        # Where a failure goes back to, if not to the last commit.
        self._savepoint: Mark | None = None
        # The last commit, if the state's snapshots are from after it, and so cannot undo to it.
        self._settled_since: Mark | None = None
        # Which handler last processed batches, and the room that they take in the list of changes.
        self._batched = (-1, 0)
        self._on_input = False
        self._running = False
        self._kept_without_warning = 100
        outbox.stateful = bolt._host_handshake.stateful
        if outbox.stateful:
            vars(bolt).setdefault("state", self._state)

    def restore(self) -> None:
        """Reads the state, up to the heartbeat that ends it."""
        if not self._outbox.stateful:
            return
        inbox = self._bolt._host_inbox
        while (message := inbox.message()).get("command") == "state":
            self._state._restore(message["state"])
        inbox.waiting.appendleft(message)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Surrounds handlers. What is left unfinished, as by `sys.exit`, is undone."""
        with self._outbox.turn:
            self._running = True
            try:
                self._check_attribute()
                yield
                self._check_attribute()
                self._warn_of_kept_values()
            except BaseException:
                self.undo()
                raise
            finally:
                self._running = self._on_input = False
                if self._outbox.asleep:
                    self._outbox.wake()

    def _check_attribute(self) -> None:
        if self._outbox.stateful and self._bolt.state is not self._state:
            sys.exit(
                f"conch: {type(self._bolt).__name__} assigns to self.state, which would not be "
                "saved; change it in place, as with self.state.clear() or self.state.update(...)"
            )

    def _warn_of_kept_values(self) -> None:
        if len(self._state._loans) > self._kept_without_warning:
            self._kept_without_warning = 10 * len(self._state._loans)
            self._bolt.log(
                f"The bolt keeps references to {len(self._state._loans)} values of its state, and "
                "each is checked after every tuple: look them up when needed, or keep copies",
                "warn",
            )

    def around(self, batch: Batch) -> Batch:
        """The same batch, but asking for its next tuple commits the handler of the last."""
        self._on_input = not batch.is_tick
        return batch._replace(tuples=self._committing(iter(batch.tuples)))

    def _committing(self, tuples: Iterator[Tuple]) -> Iterator[Tuple]:
        outbox, state, held = self._outbox, self._state, self._bolt._held_ids
        acks, fails, refusals, applied, emits, changes = outbox.queues
        loans, orphans = state._loans, state._orphans.watched
        rest: deque[Tuple] = deque()
        for tup in chain(tuples, _drained(rest)):
            yield tup
            if loans or orphans or state._snapshots:
                try:
                    state._settle()
                except StateError as error:
                    self._bolt._fail_on_exception(error, [tup])
                if loans:
                    # Lets go of the batch's columns, whose lists may be in the state by now.
                    rest.extend(tuples)
            if tup[0] in held and len(changes) > outbox.committed[-1] and self._on_input:
                self._note_applied(tup)
            # This is `outbox.mark()`, spelt out because it runs for every tuple.
            outbox.committed = (
                outbox.worked,
                len(acks),
                len(fails),
                len(refusals),
                len(applied),
                len(emits),
                len(changes),
            )

    def _note_applied(self, tup: Tuple) -> None:
        """An input that waits for its batch must come again after a crash, so cannot be applied."""
        outbox = self._outbox
        if self._bolt._acks_on_return:
            outbox.applied.append(tup.id)
        elif self._batched != (outbox.worked - 1, len(outbox.changes) - outbox.committed[-1]):
            sys.exit(
                f"conch: {type(self._bolt).__name__} changes self.state for an input that waits "
                "for its batch, which a crash would count twice; change it in process_batch"
            )

    def settle(self) -> None:
        """Saves what was changed in place, or raises StateError."""
        self._state._settle()

    def end_batch(self, ids: Sequence[Any]) -> None:
        """Like `settle`, for a handler of several inputs, which it may have left held."""
        self.settle()
        mark = self._savepoint or self._outbox.committed
        if len(self._outbox.changes) > mark[-1]:
            self._outbox.applied += filter(self._bolt._held_ids.__contains__, ids)

    def commit(self, worked: int) -> None:
        """Ends a handler of this many inputs, so that its work can be sent."""
        outbox = self._outbox
        outbox.worked += worked
        outbox.committed = outbox.mark()
        if outbox.asleep:
            outbox.wake()

    @contextmanager
    def inner(self) -> Iterator[None]:
        """Surrounds a handler that another may have called, and that can fail alone."""
        if not self._running:
            with self.turn(), self.inner():
                yield
            return
        self.settle()
        outbox, outer = self._outbox, self._savepoint
        mark = self._savepoint = outbox.mark()
        # Committing is safe unless that would send half of the caller's work.
        alone = outer is None and not self._on_input and mark[-2:] == outbox.committed[-2:]
        try:
            yield
        finally:
            self._savepoint = outer
        if outer is None:
            earlier = self._batched[1] if self._batched[0] == outbox.worked else 0
            self._batched = (outbox.worked, earlier + len(outbox.changes) - mark[-1])
        if alone:
            outbox.committed = outbox.mark()
            outbox.wake()
        else:
            self._settled_since = outbox.committed

    def undo(self) -> None:
        """Takes back the changes, emits and acks of the handler that is running."""
        outbox = self._outbox
        mark = self._savepoint or outbox.committed
        snapshots = {} if mark is self._settled_since else self._state._snapshots
        _, acks, _, refusals, applied, emits, changes = mark
        self._state._undo(changes, snapshots)
        self._bolt._held_ids.update(outbox.acks[acks:])
        del outbox.emits[emits:], outbox.acks[acks:], outbox.refusals[refusals:]
        del outbox.applied[applied:]


def _drained(queue: deque[Tuple]) -> Iterator[Tuple]:
    while queue:
        yield queue.popleft()
