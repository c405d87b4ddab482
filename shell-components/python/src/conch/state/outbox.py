"""The outbox of a stateful bolt or a column bolt, which sends only whole handlers."""

from __future__ import annotations

import threading
from typing import Any

from ..link.outbox import Outbox
from ..wire.messages import Reply
from .keys import Keys, spelt

# `worked`, and the length of each of the queues.
Mark = tuple[int, int, int, int, int, int, int]


class CommittingOutbox(Outbox):
    """While a handler runs, the queues only grow, and what is before `committed` can be sent."""

    withholds = True
    keys: Keys
    stateful = False

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.changes: list[Any] = []
        self.applied: list[Any] = []
        # Later steps come first, so that no mark has another thread's ack without its emits.
        self.queues = (
            self.acks,
            self.fails,
            self.refusals,
            self.applied,
            self.emits,
            self.changes,
        )
        # Held while handlers run.
        self.turn = threading.Lock()
        self.committed = self._sent = self.mark()

    def mark(self) -> Mark:
        return (self.worked, *map(len, self.queues))  # type: ignore[return-value]

    def _take_reply(self) -> Reply | None:
        between_handlers = self.turn.acquire(blocking=False)
        start, end = self._sent, self.mark() if between_handlers else self.committed
        taken = [queue[a:b] for queue, a, b in zip(self.queues, start[1:], end[1:])]
        self._sent = end
        if between_handlers:
            for queue, length in zip(self.queues, end[1:]):
                del queue[:length]
            self.committed = self._sent = (end[0], 0, 0, 0, 0, 0, 0)
            self.turn.release()
        if start == end:
            return None
        acks, fails, refusals, applied, emits, changes = taken
        latest = dict(zip(changes[0::3], changes[2::3]))
        if applied:
            applied = sorted(set(applied).difference(acks, fails))
        return Reply(
            emits[0::3],
            emits[1::3],
            emits[2::3],
            refusals,
            acks,
            fails,
            worked=end[0] - start[0],
            keys=list(map(spelt, latest) if self.keys.wrapped else latest),
            values=list(latest.values()),
            applied=applied,
            commit=self.stateful,
        )

    def _has_work(self) -> bool:
        return bool(self.frames) or self.mark() != self._sent
