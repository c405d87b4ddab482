"""What the classes of `conch schema types` are built on."""

from __future__ import annotations

from typing import Any, Callable, ClassVar, NamedTuple, TypeVar

_Class = TypeVar("_Class", bound="type[Typed]")


class Member(NamedTuple):
    attribute: str
    name: str
    # As a schema file spells it, such as "list<Number<int>>".
    type: str


class Shape(NamedTuple):
    """What the schema said of a record or stream when its class was generated."""

    name: str
    wire_name: str
    members: list[Member]
    records: dict[str, type[Typed]]


class Typed:
    """A generated record or stream."""

    __conch__: ClassVar[Shape]


class Stream(Typed):
    """A generated stream: `emit` takes one, and `Tuple.to` gives one."""


class Schema:
    """Ties each dataclass of a generated module to its names and types in the schema."""

    def __init__(self) -> None:
        self._records: dict[str, type[Typed]] = {}

    def record(self, name: str, *fields: tuple[str, str]) -> Callable[[_Class], _Class]:
        return self.stream(name, name, *fields)

    def stream(
        self, name: str, wire_name: str, *fields: tuple[str, str]
    ) -> Callable[[_Class], _Class]:
        def describe(kind: Any) -> Any:
            members = [Member(a, *field) for a, field in zip(kind.__dataclass_fields__, fields)]
            kind.__conch__ = Shape(name, wire_name, members, self._records)
            if not issubclass(kind, Stream):
                self._records[name] = kind
            return kind

        return describe
