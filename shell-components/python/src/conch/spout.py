"""Spouts: components that bring tuples into a topology."""

from __future__ import annotations

from collections import Counter
from typing import Any

from .component import Component, Done
from .dsl.component import ComponentSpec, JavaSpout, ShellSpout
from .protocol.redaction import shown
from .protocol.streams.values import SCALARS
from .runtime.runner import forwarders
from .runtime.spout_runner import SpoutRunner

__all__ = ["JavaSpout", "ReliableSpout", "ShellSpout", "Spout"]

# Stands for the values of a mapping or an object, which always needs a full copy.
_NOT_SCALARS = (object(),)


class Spout(Component):
    """Override `next_tuple`, and call `run()` on an instance."""

    _host_runner_class = SpoutRunner
    _host_runner: SpoutRunner

    @classmethod
    def spec(cls, name: str | None = None, par: Any = None, config: Any = None) -> ComponentSpec:
        """Places this spout in a `Topology` class, for `conch import`."""
        return ComponentSpec(cls, name, None, par, config)

    def next_tuple(self) -> Done:
        """Override this to emit. Return without emitting if there is nothing yet."""
        raise NotImplementedError(f"{type(self).__name__} does not define next_tuple")

    def ack(self, tup_id: Any) -> Done:
        """Called when the topology has fully processed a tuple."""

    def fail(self, tup_id: Any) -> Done:
        """Called when a tuple has failed or timed out."""

    def activate(self) -> Done:
        """Called when the topology is activated."""

    def deactivate(self) -> Done:
        """Called when the topology is deactivated."""

    def finish(self) -> None:
        """Says that there are no more tuples. Acks and fails still come, and may be answered."""
        self._host_runner.outbox.finished = True

    def emit(
        self,
        tup: Any,
        tup_id: Any = None,
        stream: str | None = None,
        direct_task: int | None = None,
        need_task_ids: bool = False,
    ) -> list[int] | None:
        """Emits as `Bolt.emit` does. A tuple with a `tup_id` is tracked to its ack or fail."""
        return self._host_runner.emit(tup, tup_id, stream, direct_task, need_task_ids)


forwarders(Spout.emit)


class ReliableSpout(Spout):
    """Replays a failed tuple up to `max_fails` times, and then reports it as given up.

    The setting `conch.max.failures`, which counts the first failure too, overrides `max_fails`.
    """

    max_fails = 3

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.failed_tuples: Counter[Any] = Counter()
        self.unacked_tuples: dict[Any, tuple[Any, str | None, int | None, bool]] = {}

    def ack(self, tup_id: Any) -> Done:
        if self.failed_tuples:
            self.failed_tuples.pop(tup_id, None)
        if self.unacked_tuples.pop(tup_id, None) is None:
            self.logger.error("Got an ack for the unknown tuple id %s", shown(tup_id))
        return None

    def fail(self, tup_id: Any) -> Done:
        if tup_id not in self.unacked_tuples:
            self.logger.error("Got a fail for the unknown tuple id %s", shown(tup_id))
            return None
        tup, stream, task, need_task_ids = self.unacked_tuples[tup_id]
        failures = self.storm_conf.get("conch.max.failures")
        replays = self.max_fails if failures is None else int(failures) - 1
        if self.failed_tuples[tup_id] < replays:
            self.failed_tuples[tup_id] += 1
            self.emit(
                tup, tup_id=tup_id, stream=stream, direct_task=task, need_task_ids=need_task_ids
            )
        else:
            which, values = shown(tup_id, "a tuple", "tuple {!r}"), shown(tup, "", ": {!r:.1000}")
            self._host_runner.outbox.error(f"Gave up {which} after {replays} replays{values}")
            self._host_runner.handlers.call(self.ack, tup_id)
        return None

    def emit(
        self,
        tup: Any,
        tup_id: Any = None,
        stream: str | None = None,
        direct_task: int | None = None,
        need_task_ids: bool = False,
    ) -> list[int] | None:
        """Emits a tuple, which must have a `tup_id`, and keeps a copy until it is acked."""
        if tup_id is None:
            raise ValueError("a ReliableSpout needs a tup_id for every emit")
        for value in tup if type(tup) is list or type(tup) is tuple else _NOT_SCALARS:
            if type(value) not in SCALARS:
                tup, stream = self._host_runner.copy_for_replay(tup, stream)
                break
        else:
            tup = tuple(tup)
        self.unacked_tuples[tup_id] = (tup, stream, direct_task, need_task_ids)
        try:
            return super().emit(tup, tup_id, stream, direct_task, need_task_ids)
        except Exception:
            del self.unacked_tuples[tup_id]
            raise
