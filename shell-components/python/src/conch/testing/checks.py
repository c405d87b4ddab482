"""The type checks that the library leaves to the host, for a test that has no host."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..schema.streams import Column
from ..schema.values import BadValue, Type, Types

_WIRE_KINDS: dict[str, tuple[type, ...]] = {
    "bool": (bool,),
    "int": (int,),
    "long": (int,),
    "float": (int, float),
    "double": (int, float),
    "string": (str,),
    "bytes": (str,),
    "timestamp": (str,),
    "list": (list,),
    "map": (dict,),
    "record": (dict,),
}
# The least number that is too large. That of a float rounds to infinity.
_LIMITS = {"int": 2**31, "long": 2**63, "float": 2**128 - 2**103, "double": 2**1024 - 2**970}


def check_row(values: Sequence[Any], columns: Sequence[Column], types: Types) -> None:
    """Takes values in wire form, and raises BadValue for one that the host would refuse."""
    for value, column in zip(values, columns):
        _check(value, column.type, types, column.name)


def _check(value: Any, type_: Type, types: Types, path: str) -> None:
    kind, inner = (type_, None) if isinstance(type_, str) else next(iter(type_.items()))
    if kind == "any" or (kind == "optional" and value is None):
        return
    if kind == "optional":
        _check(value, inner, types, path)
    elif type(value) not in _WIRE_KINDS[kind]:
        raise BadValue(f"expected {kind}, got {repr(value)[:100]}", path)
    elif kind in _LIMITS and not -_LIMITS[kind] <= value < _LIMITS[kind]:
        raise BadValue(f"the number is out of range for {kind}", path)
    elif kind == "list":
        for position, item in enumerate(value):
            _check(item, inner, types, f"{path}[{position}]")
    elif kind == "map":
        for key, item in value.items():
            _check(item, inner, types, f"{path}.{key}")
    elif kind == "record":
        for name, member in types.records[str(inner)].items():
            _check(value.get(name), member, types, f"{path}.{name}")
