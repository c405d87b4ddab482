"""Bolts: components that take tuples in."""

from __future__ import annotations

import os
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, cast

from .component import Component
from .exceptions import EmitError
from .link.emitter import CURRENT
from .link.outbox import Outbox
from .schema.streams import raise_if_unreadable
from .tuples import Tuple
from .wire.messages import Batch

if TYPE_CHECKING:
    from .state.transactions import Transactions

__all__ = ["BatchingBolt", "Bolt", "TicklessBatchingBolt", "Tuple"]


class Bolt(Component):
    """Override `process`, and call `run()` on an instance."""

    auto_anchor = True
    """Anchor emits to the input that is being processed."""
    auto_ack = True
    """Ack an input when its handler returns."""
    auto_fail = True
    """Fail an input when its handler raises."""

    _host_role = "bolt"
    _acks_on_return = True
    _takes_columns = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Inputs with no verdict yet. Storm's own host dies on a second one.
        self._held_ids: set[Any] = set()
        self._host_transactions: Transactions | None = None

    def process(self, tup: Tuple) -> None:
        """Override this to handle one input."""
        raise NotImplementedError(f"{type(self).__name__} does not define process")

    def process_tick(self, tup: Tuple) -> None:
        """Override this to handle a tick."""

    @staticmethod
    def is_tick(tup: Tuple) -> bool:
        return tup.component == "__system" and (
            tup.stream == "__tick" or getattr(tup.values, "_is_tick", False)
        )

    def emit(
        self,
        tup: Any,
        stream: str | None = None,
        anchors: Iterable[Tuple | int | str] | None = None,
        direct_task: int | None = None,
        need_task_ids: bool = False,
    ) -> list[int] | None:
        """Emits a list of flat values, or a mapping, dataclass or object by field name.

        An instance of a class from `conch schema types` goes to its own stream.
        Returns the tasks that got the tuple if `need_task_ids` is set.
        """
        if anchors is None:
            tag: Any = CURRENT if self.auto_anchor else None
        else:
            tag = self.__anchor_ids(anchors)
        return self._host_emitter.emit(tup, stream, tag, direct_task, need_task_ids)

    def ack(self, tup: Tuple | int | str) -> None:
        """Marks an input as done. Only an input's first ack or fail counts."""
        self.__settle(tup, self._host_outbox.acks)

    def fail(self, tup: Tuple | int | str) -> None:
        """Marks an input as failed, so that its spout can replay it."""
        self.__settle(tup, self._host_outbox.fails)

    def __anchor_ids(self, anchors: Iterable[Any]) -> list[Any] | None:
        if isinstance(anchors, (Tuple, str)):
            anchors = [anchors]
        ids = [anchor.id if isinstance(anchor, Tuple) else anchor for anchor in anchors]
        for id_ in ids:
            if type(id_) is not self._host_codec.id_type:
                raise TypeError(f"an anchor is an input Tuple or its id, not {id_!r}")
            if not self._host_handshake.offered and id_ not in self._held_ids:
                raise EmitError(f"cannot anchor to input {id_}: it has been acked or failed")
        return ids or None

    def __settle(self, tup: Any, verdicts: list[Any]) -> None:
        id_ = tup.id if isinstance(tup, Tuple) else tup
        try:
            self._held_ids.remove(id_)
        except KeyError:
            return
        current = self._host_emitter.current
        if current == id_:
            self._host_emitter.current = None
        elif isinstance(current, list):
            self._host_emitter.current = [other for other in current if other != id_] or None
        verdicts.append(id_)
        if self._host_outbox.asleep:
            self._host_outbox.wake()

    def _outbox_class(self) -> type[Outbox]:
        if not (self._host_handshake.stateful or self._takes_columns):
            return Outbox
        from .state.outbox import CommittingOutbox  # Other bolts start sooner without it.

        return CommittingOutbox

    def _initialize_for_host(self) -> None:
        if not self._host_outbox.withholds:
            return super()._initialize_for_host()
        from .state.transactions import Transactions

        self._host_transactions = transactions = Transactions(self, cast(Any, self._host_outbox))
        transactions.restore()
        with transactions.turn():
            super()._initialize_for_host()
            transactions.settle()

    def _serve_host(self) -> None:
        transactions = self._host_transactions
        while True:
            batch = self._host_codec.batch(self._host_inbox.message(), self._takes_columns)
            if batch.ids:
                if transactions:
                    batch = transactions.around(batch)
                self._take_turn(batch)
                if len(batch.ids) > 1 or not self._host_inbox.waiting:
                    self._host_outbox.flush()
            else:
                self._host_outbox.flush()
                self._host_outbox.send({"command": "sync"})

    def _take_turn(self, batch: Batch) -> None:
        if self._host_transactions:
            with self._host_transactions.turn():
                self._work_through(batch)
        else:
            self._work_through(batch)

    def _work_through(self, batch: Batch) -> None:
        handle = self.process_tick if batch.is_tick else self.process
        if not batch.readable:
            handle = self.__process_if_readable
        emitter, outbox, held = self._host_emitter, self._host_outbox, self._held_ids
        acks, acks_on_return = outbox.acks, self._acks_on_return
        ack_is_overridden = self._ack_is_overridden()
        held.update(batch.ids)
        for tup, id_ in zip(batch.tuples, batch.ids):
            emitter.current = id_
            try:
                handle(tup)
                emitter.current = None
                if acks_on_return and self.auto_ack:
                    if ack_is_overridden:
                        self.ack(tup)
                    else:
                        try:
                            held.remove(id_)
                            acks.append(id_)
                        except KeyError:
                            pass  # The handler gave its own verdict.
            except Exception as error:
                self._fail_on_exception(error, [tup])
            outbox.worked += 1
            if outbox.asleep:
                outbox.wake()

    def _ack_is_overridden(self) -> bool:
        return getattr(self.ack, "__func__", None) is not Bolt.ack

    def __process_if_readable(self, tup: Tuple) -> None:
        raise_if_unreadable(tup.values)
        self.process(tup)

    def _fail_on_exception(self, error: Exception, tups: list[Any], shown: Any = None) -> None:
        self._host_emitter.current = None
        transactions = self._host_transactions
        if transactions:
            transactions.undo()
        try:
            self._survive_exception(error, shown or (tups[0] if len(tups) == 1 else tups[:10]))
        finally:
            if self.auto_fail:
                for tup in tups:
                    self.fail(tup)


class BatchingBolt(Bolt):
    """Holds its inputs, grouped by `group_key`, and hands them to `process_batch` on a tick."""

    ticks_between_batches = 1
    """How many ticks pass between two that process the batches."""

    _acks_on_return = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._batches: dict[Any, list[Tuple]] = defaultdict(list)
        self._tick_counter = 0

    def group_key(self, tup: Tuple) -> Any:
        """Override this to sort inputs into several batches."""
        return None

    def process_batch(self, key: Any, tups: list[Tuple]) -> None:
        """Override this to handle one batch. Emits are anchored to all of its tuples."""
        raise NotImplementedError(f"{type(self).__name__} does not define process_batch")

    def process(self, tup: Tuple) -> None:
        self._batches[self.group_key(tup)].append(tup)

    def process_tick(self, tick_tup: Tuple) -> None:
        self.ack(tick_tup)
        self._tick_counter += 1
        if self._batches and self._tick_counter > self.ticks_between_batches:
            self._tick_counter = 0
            self.process_batches()

    def process_batches(self) -> None:
        """Processes every batch now. An exception fails only the batch that raised it."""
        transactions = self._host_transactions
        if transactions:
            transactions.settle()  # If the caller has left a bad value, the batches must stay.
        batches, self._batches = self._batches, defaultdict(list)
        outer = self._host_emitter.current
        for key in list(batches):
            with transactions.inner() if transactions else nullcontext():
                self.__process_one_batch(key, batches.pop(key))
        self._host_emitter.current = outer if outer in self._held_ids else None

    def __process_one_batch(self, key: Any, tups: list[Tuple]) -> None:
        self._host_emitter.current = [tup.id for tup in tups if tup.id in self._held_ids] or None
        try:
            self.process_batch(key, list(tups))
            self._host_emitter.current = None
            if self.auto_ack:
                for tup in tups:
                    self.ack(tup)
            if self._host_transactions:
                self._host_transactions.end_batch([tup.id for tup in tups])
        except Exception as error:
            self._fail_on_exception(error, tups)


class TicklessBatchingBolt(BatchingBolt):
    """A `BatchingBolt` that processes its batches on a timer thread, and ignores ticks."""

    secs_between_batches: float = 2

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._batch_lock = threading.RLock()

    def process_tick(self, tick_tup: Tuple) -> None:
        self.ack(tick_tup)

    def _serve_host(self) -> None:
        threading.Thread(target=self.__batch_forever, name="conch-batcher", daemon=True).start()
        super()._serve_host()

    def _take_turn(self, batch: Batch) -> None:
        with self._batch_lock:
            super()._take_turn(batch)

    def __process_on_timer(self) -> None:
        if self._host_transactions:
            with self._host_transactions.turn():
                self.process_batches()
                self._host_transactions.settle()
        else:
            self.process_batches()

    def __batch_forever(self) -> None:
        try:
            while True:
                time.sleep(self.secs_between_batches)
                with self._batch_lock:
                    try:
                        self.__process_on_timer()
                    except Exception as error:
                        self._survive_exception(error)
        except SystemExit:
            # Outside the main thread, it would end only this thread.
            self._host_outbox.flush()
            os._exit(1)
