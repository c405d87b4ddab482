"""The JSON framing: one value, then a line `end`."""

from __future__ import annotations

import json
from typing import Any

_END = b"\nend\n"

to_json = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")
).encode


def frame(message: Any) -> bytes:
    """Raises ValueError for NaN, an infinity or a lone surrogate."""
    return to_json(message).encode() + _END


class FrameReader:
    """Turns bytes, cut anywhere, into messages."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[Any]:
        buffer = self._buffer
        searched = max(len(buffer) - len(_END) + 1, 0)
        buffer += data
        if buffer.find(_END, searched) < 0:
            return []
        *frames, self._buffer = buffer.split(_END)
        return [json.loads(text.decode()) for text in frames]
