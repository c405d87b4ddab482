"""Sets a bolt's timers. Each is an emit, from whose anchors the host takes the keys."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from ..exceptions import StateError
from ..protocol.messages import Route
from ..protocol.streams.handshake import Handshake
from ..protocol.streams.stream import TIMER_STREAM, Column, Output, Row
from ..protocol.streams.values import describe


class Timers:
    def __init__(self, handshake: Handshake) -> None:
        self._handshake = handshake
        self._offered = any(source.is_timer for source in handshake.inputs)
        columns = [Column("at", ["at"], "timestamp")]
        output = Output(TIMER_STREAM, TIMER_STREAM, columns, handshake.types)
        self._route = Route(output, None, False)
        # The inputs that reach every task, and so have no key.
        self.keyless = {
            (source.component, source.name)
            for source in (handshake.inputs if handshake.state_key else ())
            if handshake.grouping(source).get("type") not in (None, "FIELDS")
        }

    def emit(self, at: datetime, ids: list[Any], inputs: Iterable[Any]) -> tuple[Route, Row, Any]:
        """`ids` are what the running handler works on. `inputs` say where those came from."""
        if not isinstance(at, datetime):
            raise TypeError(f"set_timer takes a datetime, not {describe(at)}")
        if at.utcoffset() is None:
            raise ValueError("set_timer needs a datetime with a time zone, such as timezone.utc")
        if not self._handshake.stateful:
            raise StateError("timers need state: give the bolt 'state: true' (in a test, state={})")
        if not self._offered:
            raise StateError(
                "timers need the batched delivery: 'conch validate' says why this is per tuple"
            )
        if not ids:
            raise StateError(
                "set_timer needs a current key: call it in the handler of an input or a timer, "
                "not in a tick or outside a handler"
            )
        if self.keyless and any((each.component, each.stream) in self.keyless for each in inputs):
            raise StateError("set_timer needs a current key: this input is not grouped by fields")
        return self._route, self._route.output.write([at]), ids[0] if len(ids) == 1 else list(ids)


def key_of(columns: Any) -> Any:
    """The grouping's columns as the state spells them."""
    return tuple(columns) if len(columns) > 1 else columns[0] if columns else None
