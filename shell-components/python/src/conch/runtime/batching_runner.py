"""Runs the bolts that gather their inputs, and process them in batches."""

from __future__ import annotations

import sys
import time
from collections import defaultdict
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from ..tuples import Tuple
from .bolt_runner import BoltRunner
from .calls import Call

if TYPE_CHECKING:
    from ..bolt import BatchingBolt, TicklessBatchingBolt
    from ..state.transactions import Transactions


class BatchingRunner(BoltRunner):
    handler_names = (*BoltRunner.handler_names, "group_key", "process_batch", "process_batches")
    acks_on_return = False
    component: BatchingBolt

    def _set_up(self) -> None:
        if self.transactions:
            self.transactions.lend_only_plain_values()
        super()._set_up()

    def process_batches(self) -> None:
        bolt, transactions = self.component, self.transactions
        if self.handlers.cannot_await(bolt.process_batch):
            return self.handlers.started_loop().defer(self.process_batches)
        if transactions:
            transactions.settle()  # If the caller has left a bad value, the batches must stay.
        batches, bolt._batches = bolt._batches, defaultdict(list)
        outer = self.emitter.current
        for key in list(batches):
            if transactions and transactions.in_turn:
                self._process_batch(key, batches.pop(key))
            else:
                self._in_turn(self._process_batch, key, batches.pop(key))
        if isinstance(outer, list):
            self.emitter.work_on(self.held.among(outer) or None)
        else:
            self.emitter.work_on(outer if outer in self.held else None)

    def _process_batch(self, key: Any, tups: list[Tuple]) -> None:
        ids, transactions = [tup.id for tup in tups], self.transactions
        with transactions.inner() if transactions else nullcontext():
            outer, self._several = self._several, (self.held.among(ids), tups)
            self.emitter.work_on(self._several[0] or None)
            try:
                with self._calls.running(Call()):  # Any thread may ask for the batches.
                    self.handlers.finish(self.component.process_batch(key, list(tups)))
                self.emitter.work_on(None)
                if self.component.auto_ack:
                    self._ack_all(tups)
                if transactions:
                    transactions.end_batch(ids)
            except Exception as error:
                self._abandon(error, tups)
            finally:
                self._several = outer

    def _process_gathered(self) -> None:
        self._guarded(self._in_turn, self._settled, self.component.process_batches)

    def _note_applied(self, transactions: Transactions, id_: Any) -> None:
        """An input that waits for its batch must come again after a crash, so cannot be applied."""
        if not transactions.only_batches_changed_the_state():
            sys.exit(
                f"conch: {type(self.component).__name__} changes self.state for an input that "
                "waits for its batch, which a crash would count twice; change it in process_batch"
            )


class TicklessRunner(BatchingRunner):
    component: TicklessBatchingBolt
    _due: float | None = None

    def serve(self) -> None:
        self.handlers.started_loop()
        self._due = time.monotonic() + self.component.secs_between_batches
        super().serve()

    def _next_message(self, timeout: float | None = None) -> dict[str, Any] | None:
        if self._due is None:  # A test gives it no timer.
            return super()._next_message()
        if time.monotonic() >= self._due:
            self._process_gathered()
            self._due = time.monotonic() + self.component.secs_between_batches
        return super()._next_message(self._due - time.monotonic())
