"""The JSON framing: one value, then a line `end`."""

from __future__ import annotations

import json
from typing import Any

from .strings import join_strings

_END = b"\nend\n"

_STYLE: dict[str, Any] = {"ensure_ascii": False, "check_circular": False, "separators": (",", ":")}

to_json = json.JSONEncoder(**_STYLE).encode
# Raises ValueError for NaN or an infinity.
to_standard_json = json.JSONEncoder(allow_nan=False, **_STYLE).encode


# The bytes that a string cannot hold as they are. The backslash is first, since escapes add more.
_ESCAPES = {byte: to_json(chr(byte))[1:-1].encode() for byte in (*b'\\"', *range(1, 32))}


def frame(message: Any) -> bytes:
    """Raises ValueError for a lone surrogate."""
    if type(message) is not dict or "groups" not in message:
        return to_json(message).encode() + _END
    parts = [_opened(message, "groups")]
    for number, group in enumerate(message["groups"]):
        parts.append(b"," * bool(number) + _opened(group, "columns"))
        for position, column in enumerate(group["columns"]):
            parts += (b"," * bool(position), *_column(column))
        parts.append(b"]}")
    return b"".join([*parts, b"]}", _END])


def _opened(entries: dict[str, Any], last: str) -> bytes:
    """An object up to the opening bracket of the array that is its last entry."""
    rest = {key: value for key, value in entries.items() if key != last}
    return to_json({**rest, last: []})[:-2].encode()


def _column(values: Any) -> tuple[bytes, ...]:
    """Escapes strings all at once, which is several times quicker than the encoder."""
    data = join_strings(values) if type(values) is not dict else None
    if data is None:
        return (to_json(values).encode(),)
    for byte, escape in _ESCAPES.items():
        if byte in data:
            data = data.replace(bytes([byte]), escape)
    return b'["', data.replace(b"\0", b'","'), b'"]'


class FrameReader:
    """Turns bytes, cut anywhere, into messages."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[Any]:
        buffer = self._buffer
        done, position = 0, max(len(buffer) - len(_END) + 1, 0)
        buffer += data
        messages = []
        # Looking for one byte is many times quicker than looking for five.
        while (position := buffer.find(b"\n", position)) >= 0:
            if buffer.startswith(_END, position):
                messages.append(json.loads(str(memoryview(buffer)[done:position], "utf-8")))
                done = position = position + len(_END)
            else:
                position += 1
        del buffer[:done]
        return messages
