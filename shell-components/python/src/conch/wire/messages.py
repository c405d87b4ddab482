"""What passes between a component and its host, whatever the form."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from ..schema.streams import Output, Row
from ..tuples import Tuple


class Batch(NamedTuple):
    """Inputs for a bolt. One with no ids is a heartbeat."""

    ids: Sequence[Any]
    tuples: Iterable[Tuple]
    is_tick: bool = False
    readable: bool = True


HEARTBEAT = Batch((), ())


class Command(NamedTuple):
    """Work for a spout: `activate`, `deactivate`, or `next` with its verdicts and room."""

    name: str
    acks: Iterable[int] = ()
    fails: Iterable[int] = ()
    room: int = 0


class Route:
    """Where an emit goes. Emits that share one can share a group."""

    __slots__ = ("output", "task", "need_task_ids", "plain_width", "refused")

    def __init__(self, output: Output, task: int | None, need_task_ids: bool) -> None:
        self.output = output
        self.task = task
        self.need_task_ids = need_task_ids
        # The length of a row of scalars that can wait for the codec unconverted; -1 if none can.
        self.plain_width = -1
        # Set by the codec, so that nobody waits for the task ids of an emit that never left.
        self.refused = False


class Refusal(NamedTuple):
    stream: str
    reason: str
    tag: Any


class Reply(NamedTuple):
    """All that is finished. An emit's tag is a bolt's anchors or a spout's id, or None."""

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


class Codec(Protocol):
    """One form of the protocol."""

    id_type: type

    def batch(self, message: dict[str, Any]) -> Batch: ...

    def command(self, message: dict[str, Any]) -> Command: ...

    def encode(self, reply: Reply) -> list[bytes]: ...
