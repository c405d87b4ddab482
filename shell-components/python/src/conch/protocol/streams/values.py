"""Converts between Python's values and their form on the wire, by the schema's types."""

from __future__ import annotations

import binascii
from array import array
from collections.abc import Mapping
from datetime import datetime, timezone
from decimal import Decimal
from operator import countOf
from typing import Any, Callable

from ...exceptions import EmitError
from ...typed import Typed
from ..redaction import shown
from . import decimals, timestamps

# A name such as "long", or a one-key object such as {"list": "long"}.
Type = Any

# Immutable, and on the wire as they are.
SCALARS = frozenset({str, int, float, bool, type(None)})

# The types that JSON writes as strings, so that the host cannot check what was emitted.
OPAQUE = ("bytes", "timestamp", "decimal")

# The types whose scalars are written as they are. They differ in what a Decimal becomes.
PLAIN = ("any", "long", "int", "float")

# Shorter strings are not weighed: the number of emits that wait bounds their bytes.
SHORT_TEXT = 256
_ITEM_BYTES = 32

INTEGER_LIMIT = 10**1000

_BYTES = (bytes, bytearray, memoryview)


class BadValue(EmitError):
    """A value that cannot be sent, and where it sits in its tuple."""

    # The stream, if the emit did not name it but its class did.
    stream: str | None = None

    def __init__(self, problem: str, path: str = "") -> None:
        super().__init__(problem)
        self.problem = problem
        self.path = path

    def within(self, step: str) -> BadValue:
        self.path = step + self.path
        return self

    def __str__(self) -> str:
        path = self.path.removeprefix(".")
        return f"field '{path[:200]}': {self.problem}" if path else self.problem


class Types:
    """The record types and the nesting limit of one handshake."""

    def __init__(
        self,
        records: dict[str, list[dict[str, Any]]],
        max_depth: int,
        known: bool = True,
        binary: bool = False,
    ) -> None:
        # False under Storm's own host, which has no schema.
        self.known = known
        # Whether the framing carries bytes and timestamps as themselves.
        self.binary = binary
        # Grows by about the bytes of the lists, dicts and long scalars that `write` returns.
        self.weight = 0
        self._max_depth = max_depth
        self.records = {
            name: {member["name"]: member["type"] for member in members}
            for name, members in records.items()
        }
        self._guides = {
            name: {member: self.guide(type_) for member, type_ in types.items()}
            for name, types in self.records.items()
        }

    def guide(self, type_: Type) -> Type:
        """The type for `write`: "any", which is quicker, where that gives the same."""
        if isinstance(type_, str):
            return type_ if type_ in OPAQUE + PLAIN else "any"
        ((kind, inner),) = type_.items()
        return type_ if kind == "record" or self.guide(inner) != "any" else "any"

    def holds(
        self, type_: Type, scalars: tuple[str, ...], enclosing: frozenset[str] = frozenset()
    ) -> bool:
        """Whether the type has one of the scalar types anywhere in it."""
        if isinstance(type_, str):
            return type_ in scalars
        ((kind, inner),) = type_.items()
        if kind != "record":
            return self.holds(inner, scalars, enclosing)
        return inner not in enclosing and any(
            self.holds(member, scalars, enclosing | {inner})
            for member in self.records[inner].values()
        )

    def needs_reading(self, type_: Type) -> bool:
        return self.holds(type_, ("decimal",) if self.binary else (*OPAQUE, "float"))

    def read(self, value: Any, type_: Type) -> Any:
        """Turns a value's form in either framing into what the component gets."""
        if value is None:
            return None
        if type_ == "bytes":
            return binascii.a2b_base64(value) if type(value) is str else value
        if type_ == "timestamp":
            return timestamps.parse(value) if type(value) is str else value
        if type_ == "decimal":
            return decimals.parse(str(value))
        if type_ == "float":
            return as_floats([value])[0]
        if isinstance(type_, str):
            return value
        ((kind, inner),) = type_.items()
        if kind == "optional":
            return self.read(value, inner)
        if kind == "list":
            return (
                as_floats(value) if inner == "float" else [self.read(item, inner) for item in value]
            )
        if kind == "map":
            return {key: self.read(item, inner) for key, item in value.items()}
        return {name: self.read(value.get(name), t) for name, t in self.records[inner].items()}

    def write(self, value: Any, type_: Type = "any", depth: int = 0) -> Any:
        """Returns a copy in wire form, or raises BadValue. The host checks what that form shows."""
        if type_ == "any":
            if type(value) is dict:
                return self._write_object(value, None, type_, depth)
            if type(value) is list:
                return self._write_list(value, type_, depth)
        if value is None:
            return None
        if type_ == "bytes":
            return self._write_bytes(value)
        if type_ == "timestamp":
            return self._write_timestamp(value)
        if type_ == "decimal":
            return _write_decimal(value)
        if type(type_) is dict and "optional" in type_:
            return self.write(value, type_["optional"], depth)
        if type(value) in SCALARS:
            if type(value) is str:
                self.weight += len(value)
            return value if type(value) is float else checked(value)
        if type(type_) is dict and "record" in type_:
            name = type_["record"]
            if type(value) is not dict or value.keys() != self.records[name].keys():
                value = members(value, self.records[name])
            return self._write_object(value, self._guides[name], "any", depth)
        (inner,) = ("any",) if isinstance(type_, str) else type_.values()
        if isinstance(value, (list, tuple)):
            return self._write_list(value, inner, depth)
        if isinstance(value, Mapping):
            return self._write_object(value, None, inner, depth)
        if _is_dataclass(value):
            fields = _dataclass_fields(value)
            return self._write_object(fields, dict.fromkeys(fields, inner), inner, depth)
        if self.binary and isinstance(value, _BYTES):
            return self._write_bytes(value)
        if self.binary and isinstance(value, datetime):
            return self._write_timestamp(value)
        if isinstance(value, Decimal):
            return self.write(converted(decimals.to_number, value, type_), type_, depth)
        return self.write(as_builtin(value), type_, depth)

    def _write_bytes(self, value: Any) -> bytes | str:
        if not isinstance(value, _BYTES):
            raise BadValue(f"expected bytes, got {describe(value)}")
        data = bytes(value)
        self.weight += len(data)
        return data if self.binary else binascii.b2a_base64(data, newline=False).decode()

    def _write_timestamp(self, value: Any) -> datetime | str:
        if not isinstance(value, datetime):
            raise BadValue(f"expected a datetime, got {describe(value)}")
        if value.utcoffset() is None:
            raise BadValue("the datetime has no time zone")
        try:
            if not self.binary:
                return timestamps.to_text(value)
            value.astimezone(timezone.utc)  # Only to check the range.
            return value
        except OverflowError:
            raise BadValue("the datetime is out of range in UTC") from None

    def _write_list(self, items: Any, type_: Type, depth: int) -> list[Any]:
        if depth >= self._max_depth:
            raise self._too_deep()
        copy = list(items)
        self.weight += _ITEM_BYTES * len(copy)
        if copy and self._needs_no_writing(copy, type_):
            return copy
        items, copy = copy, []
        try:
            for item in items:
                copy.append(self.write(item, type_, depth + 1))
        except BadValue as bad:
            raise bad.within(f"[{len(copy)}]") from None
        return copy

    def _needs_no_writing(self, items: list[Any], type_: Type) -> bool:
        """Passes the common lists of scalars without a step of Python for each item."""
        if type_ not in PLAIN:
            return False
        kind = type(items[0])
        if kind is str:
            for item in items:
                if type(item) is not str or not item.isascii() or len(item) >= SHORT_TEXT:
                    return False
            return True
        if (kind is not float and kind is not int) or countOf(map(type, items), kind) < len(items):
            return False
        return kind is float or bool(sum(map(abs, items)) < INTEGER_LIMIT)

    def _write_object(
        self, entries: Mapping[Any, Any], types: dict[str, Type] | None, type_: Type, depth: int
    ) -> dict[str, Any]:
        """Takes the type of each entry or, with None for that, the type of all."""
        if depth >= self._max_depth:
            raise self._too_deep()
        copy = {}
        self.weight += _ITEM_BYTES * len(entries)
        for key, item in entries.items():
            if type(key) is not str or not key.isascii():
                key = _key(key)
            if types:
                type_ = types[key]
            kind = type(item)
            # Spares the commonest values a call that would return them as they are.
            if type_ in PLAIN and (
                (kind is str and item.isascii() and len(item) < SHORT_TEXT)
                or (kind is int and item.bit_length() <= 64)
                or (kind is float and item - item == 0.0)
                or kind is bool
            ):
                copy[key] = item
                continue
            try:
                copy[key] = self.write(item, type_, depth + 1)
            except BadValue as bad:
                raise bad.within(f".{key}" if types else map_step(key)) from None
        return copy

    def _too_deep(self) -> BadValue:
        return BadValue(f"nested more than {self._max_depth} deep, or contains itself")


def map_step(key: Any) -> str:
    """A step of a path. A map's keys are data, unlike the names of a record's members."""
    return shown(key, "[...]", ".{}")


def converted(convert: Callable[..., Any], *args: Any) -> Any:
    """Calls a conversion that raises ValueError, and raises BadValue in its place."""
    try:
        return convert(*args)
    except ValueError as error:
        raise BadValue(str(error)) from None


def _write_decimal(value: Any) -> str:
    if isinstance(value, str):
        value = converted(decimals.parse, value)
    elif hasattr(value, "__index__") and not isinstance(value, bool):
        value = Decimal(value.__index__())
    elif not isinstance(value, Decimal):
        raise BadValue(f"expected a Decimal, got {describe(value)}")
    return str(converted(decimals.to_text, value))


def _key(key: Any) -> str:
    if not isinstance(key, str):
        raise BadValue(f"the key {shown(key, f'of type {type(key).__name__}')} is not a string")
    try:
        return str(checked(str.__str__(key)))
    except BadValue as bad:
        raise bad.within(map_step(key)) from None


def members(value: Any, types: Mapping[str, Type]) -> dict[str, Any]:
    """Takes the named members from a mapping, a dataclass or any other object."""
    if _is_dataclass(value):
        given = _dataclass_fields(value)
    elif isinstance(value, Mapping):
        given = dict(value)
    elif type(value) in SCALARS or type(value) in (list, tuple, set, bytes):
        raise BadValue(f"expected the fields {list(types)}, got {describe(value)}")
    else:
        given = {name: getattr(value, name) for name in types if hasattr(value, name)}
    if given.keys() != types.keys():
        for name, type_ in types.items():
            if name not in given and not (isinstance(type_, dict) and "optional" in type_):
                raise BadValue("is missing", f".{name}")
        for name in given:
            if name not in types:
                step = f".{name}" if _is_dataclass(value) else map_step(name)
                raise BadValue(f"is not one of {list(types)}", step)
    return {name: given.get(name) for name in types}


def checked(value: Any) -> Any:
    kind = type(value)
    if kind is str:
        if not value.isascii():
            try:
                value.encode()
            except UnicodeEncodeError:
                raise BadValue("the string has a lone surrogate") from None
    elif kind is int and abs(value) >= INTEGER_LIMIT:
        raise BadValue("the integer has more than 1,000 digits")
    return value


def are_scalars(values: list[Any]) -> bool:
    """Whether the values can wait unconverted until they are encoded. The loops are in C."""
    kinds = set(map(type, values))
    if int not in kinds or not kinds <= SCALARS:
        return kinds <= SCALARS
    integers = values if len(kinds) == 1 else filter(int.__instancecheck__, values)
    return bool(sum(map(abs, integers)) < INTEGER_LIMIT)


def as_floats(numbers: list[Any]) -> list[float]:
    """JSON has a float's shortest digits, which as a double are a slightly different number."""
    try:
        return array("f", numbers).tolist()
    except TypeError:  # A Java component's emits are not checked against the schema.
        return numbers


def as_builtin(value: Any) -> Any:
    """The built-in equal of an enum member, or a NumPy number or array."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return int.__int__(value)
    if isinstance(value, float):
        return float.__float__(value)
    # Other kinds of NumPy value, such as datetime64, would turn into bare integers.
    if getattr(getattr(value, "dtype", None), "kind", None) in ("b", "i", "u", "f", "U"):
        builtin = value.tolist()
        if type(builtin) is not type(value):
            return builtin
    if isinstance(value, (*_BYTES, datetime)):
        raise BadValue(
            f"{describe(value)} has no JSON form unless a schema gives the field that type"
        )
    raise BadValue(f"{describe(value)} cannot be sent")


def _is_dataclass(value: Any) -> bool:
    return hasattr(type(value), "__dataclass_fields__")


def _dataclass_fields(value: Any) -> dict[str, Any]:
    if isinstance(value, Typed):
        return {name: getattr(value, attribute) for attribute, name, _ in value.__conch__.members}
    import dataclasses  # Slow to import, and already loaded if the value is one.

    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def describe(value: Any) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"
