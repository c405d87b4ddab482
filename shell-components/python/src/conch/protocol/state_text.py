"""State text: entries and removals as one JSON document, with tags for what JSON lacks."""

from __future__ import annotations

import binascii
import json
import math
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, Callable

from .json_frames import to_standard_json
from .streams import decimals, timestamps

# In place of the value of a key that has none.
ABSENT: Any = object()

_TAGS: dict[str, Callable[[Any], Any]] = {
    "$bytes": binascii.a2b_base64,
    "$timestamp": timestamps.parse,
    "$decimal": Decimal,
    "$double": float,
    "$integer": int,
    "$map": lambda entries: {name: _untagged(item) for name, item in entries.items()},
}


def write(keys: Sequence[Any], values: Sequence[Any]) -> str:
    # Most state is plain JSON, which the encoder writes without a step of Python.
    try:
        text = to_standard_json({"keys": keys, "values": values})
        if "$" not in text or '{"$' not in text:
            return text
    except (TypeError, ValueError):
        pass
    return to_standard_json(
        {
            "keys": [_tagged(key) for key, value in zip(keys, values) if value is not ABSENT],
            "values": [_tagged(value) for value in values if value is not ABSENT],
            "removed": [_tagged(key) for key, value in zip(keys, values) if value is ABSENT],
        }
    )


def read(text: str) -> tuple[list[Any], list[Any]]:
    """The keys and their values. A key of several columns is a list."""
    parts = json.loads(text)
    keys, values, removed = (parts.get(name, []) for name in ("keys", "values", "removed"))
    if '"$' in text or '"\\u0024' in text:
        keys, values, removed = _untagged([keys, values, removed])
    return keys + removed, values + [ABSENT] * len(removed)


def _tagged(value: Any) -> Any:
    kind = type(value)
    if kind is list or kind is tuple:
        return list(map(_tagged, value))
    if kind is dict:
        entries = dict(zip(value, map(_tagged, value.values())))
        looks_tagged = len(value) == 1 and next(iter(value)).startswith("$")
        return {"$map": entries} if looks_tagged else entries
    if kind is bytes:
        return {"$bytes": binascii.b2a_base64(value, newline=False).decode()}
    if kind is Decimal:
        return {"$decimal": decimals.to_text(value)}
    if kind is float and not math.isfinite(value):
        return {"$double": json.dumps(value)}
    return {"$timestamp": timestamps.to_text(value)} if isinstance(value, datetime) else value


def _untagged(value: Any) -> Any:
    if type(value) is list:
        return list(map(_untagged, value))
    if type(value) is not dict:
        return value
    if len(value) == 1 and (tag := next(iter(value))) in _TAGS:
        return _TAGS[tag](value[tag])
    return _TAGS["$map"](value)
