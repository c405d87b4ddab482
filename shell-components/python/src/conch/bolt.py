"""Bolts: components that take tuples in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from .component import Component, Done
from .dsl.component import ComponentSpec, JavaBolt, ShellBolt
from .runtime.batching_runner import BatchingRunner, TicklessRunner
from .runtime.bolt_runner import BoltRunner
from .runtime.handlers import is_unfinished
from .runtime.runner import forwarders
from .tuples import Tuple

__all__ = ["BatchingBolt", "Bolt", "JavaBolt", "ShellBolt", "TicklessBatchingBolt", "Tuple"]


class Bolt(Component):
    """Override `process`, and call `run()` on an instance."""

    auto_anchor = True
    """Anchor emits to the input that is being processed."""
    auto_ack = True
    """Ack an input when its handler returns."""
    auto_fail = True
    """Fail an input when its handler raises. A stateful bolt always does."""
    concurrency = 1
    """How many calls of an `async def process` run at once."""

    _host_runner_class = BoltRunner
    _host_runner: BoltRunner

    @classmethod
    def spec(
        cls, name: str | None = None, inputs: Any = None, par: Any = None, config: Any = None
    ) -> ComponentSpec:
        """Places this bolt in a `Topology` class, for `conch import`."""
        return ComponentSpec(cls, name, inputs, par, config)

    def process(self, tup: Tuple) -> Done:
        """Override this to handle one input."""
        raise NotImplementedError(f"{type(self).__name__} does not define process")

    def process_tick(self, tup: Tuple) -> Done:
        """Override this to handle a tick."""

    def process_timer(self, key: Any, at: datetime) -> Done:
        """Override this to handle a timer. The library acks or fails it, and anchors its emits."""
        raise NotImplementedError(f"{type(self).__name__} does not define process_timer")

    def set_timer(self, at: datetime) -> None:
        """Has `process_timer` called at this time, for the key of each input that is in hand."""
        self._host_runner.set_timer(at)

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
        return self._host_runner.emit(tup, stream, anchors, direct_task, need_task_ids)

    def ack(self, tup: Tuple | int | str) -> None:
        """Marks an input as done. Only an input's first ack or fail counts."""
        self._host_runner.give_verdict(tup, self._host_runner.outbox.acks)

    def fail(self, tup: Tuple | int | str) -> None:
        """Marks an input as failed, so that its spout can replay it."""
        self._host_runner.give_verdict(tup, self._host_runner.outbox.fails)


forwarders(Bolt.emit, Bolt.ack)


class BatchingBolt(Bolt):
    """Holds its inputs, grouped by `group_key`, and hands them to `process_batch` on a tick."""

    ticks_between_batches = 1
    """How many ticks pass between two that process the batches."""

    _host_runner_class = BatchingRunner
    _host_runner: BatchingRunner

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._batches: dict[Any, list[Tuple]] = defaultdict(list)
        self._tick_counter = 0

    def group_key(self, tup: Tuple) -> Any:
        """Override this to sort inputs into several batches."""
        return None

    def process_batch(self, key: Any, tups: list[Tuple]) -> Done:
        """Override this to handle one batch. Emits are anchored to all of its tuples."""
        raise NotImplementedError(f"{type(self).__name__} does not define process_batch")

    def process(self, tup: Tuple) -> Done:
        key = self.group_key(tup)
        if key is not None and type(key) is not str and type(key) is not int and is_unfinished(key):
            key = self._host_runner.handlers.finish(key)
        self._batches[key].append(tup)
        return None

    def process_tick(self, tick_tup: Tuple) -> Done:
        self._host_runner.handlers.call(self.ack, tick_tup)
        self._tick_counter += 1
        if self._batches and self._tick_counter > self.ticks_between_batches:
            self._tick_counter = 0
            self._host_runner.handlers.call(self.process_batches)
        return None

    def process_batches(self) -> None:
        """Processes every batch now. An exception fails only the batch that raised it.

        If both the caller and `process_batch` are async, that is done once the caller has ended.
        """
        self._host_runner.process_batches()


class TicklessBatchingBolt(BatchingBolt):
    """A `BatchingBolt` that processes its batches on a timer, and ignores ticks."""

    secs_between_batches: float = 2

    _host_runner_class = TicklessRunner

    def process_tick(self, tick_tup: Tuple) -> Done:
        self._host_runner.handlers.call(self.ack, tick_tup)
        return None
