"""What passes between a component and its host, whatever the form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple, Protocol

from ..tuples import Tuple
from .passed_on import PassedOn
from .streams.stream import Input, Output, Row


class Run(NamedTuple):
    """Inputs of one stream, in order, by column."""

    source: Input
    ids: Sequence[Any]
    columns: list[list[Any]]

    def part(self, start: int, end: int) -> Run:
        return Run(self.source, self.ids[start:end], [column[start:end] for column in self.columns])


class Batch(NamedTuple):
    """Inputs for a bolt. One with no ids is a heartbeat."""

    ids: Sequence[Any]
    tuples: Iterable[Tuple]
    is_tick: bool = False
    readable: bool = True
    # In place of the tuples, for a bolt that asks for columns. A tick is always a tuple.
    runs: Iterable[Run] = ()
    # On a heartbeat: no more inputs will come for now, so any that were gathered are due.
    flush: bool = False
    has_timers: bool = False


HEARTBEAT = Batch((), ())


class Command(NamedTuple):
    """Work for a spout: `activate`, `deactivate`, or `next` with its verdicts and room."""

    name: str
    acks: Iterable[int] = ()
    fails: Iterable[int] = ()
    room: int = 0


class Route:
    """Where an emit goes. Emits that share one can share a group."""

    __slots__ = ("output", "task", "need_task_ids", "refused", "by_row")

    def __init__(self, output: Output, task: int | None, need_task_ids: bool) -> None:
        self.output = output
        self.task = task
        self.need_task_ids = need_task_ids
        # Set by the codec, so that nobody waits for the task ids of an emit that never left.
        self.refused = False
        # On a route for columns, the same route for single rows.
        self.by_row: Route | None = None


class Runs:
    """The tags of an entry of columns, where many in a row are the same."""

    def __init__(self, tags: list[Any], counts: list[int]) -> None:
        self.tags, self.counts = tags, counts

    def __len__(self) -> int:
        return sum(self.counts)

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(map(repeat, self.tags, self.counts))


class Refusal(NamedTuple):
    stream: str
    reason: str
    tag: Any


class Reply(NamedTuple):
    """All that is finished. An emit's tag is a bolt's anchors or a spout's id, or None.

    On a route for columns, an entry's row is a tuple of columns, and its tag is a list or Runs.
    """

    routes: Sequence[Route] = ()
    rows: Sequence[Row] = ()
    tags: Sequence[Any] = ()
    refusals: Sequence[Refusal] = ()
    acks: Sequence[Any] = ()
    fails: Sequence[Any] = ()
    worked: int = 0
    finished: bool = False
    # A stateful bolt's changed keys, and their values or ABSENT.
    keys: Sequence[Any] = ()
    values: Sequence[Any] = ()
    applied: Sequence[int] = ()
    commit: bool = False

    def by_row(self) -> Reply:
        """The same, with an entry for each row of the columns."""
        emits: list[Any] = []
        for route, row, tag in zip(self.routes, self.rows, self.tags):
            if route.by_row:
                emits += chain.from_iterable(zip(repeat(route.by_row), zip(*row), tag))
            else:
                emits += (route, row, tag)
        return self._replace(routes=emits[0::3], rows=emits[1::3], tags=emits[2::3])


class Codec(Protocol):
    """One form of the protocol."""

    id_type: type
    passed_on: PassedOn | None

    def batch(self, message: dict[str, Any], by_column: bool = False) -> Batch: ...

    def command(self, message: dict[str, Any]) -> Command: ...

    def encode(self, reply: Reply) -> list[bytes]: ...
