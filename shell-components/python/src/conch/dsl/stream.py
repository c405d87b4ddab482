"""The streams that a component declares, and the groupings that subscribe to them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar


class Stream:
    """An entry in a class's `outputs`."""

    def __init__(
        self, fields: Sequence[str] | None = None, name: str = "default", direct: bool = False
    ) -> None:
        if isinstance(fields, str):
            raise TypeError(f"a Stream's fields are a list, such as [{fields!r}]")
        self.fields = list(fields or ())
        self.name = name
        self.direct = direct


class Grouping:
    """Which of a bolt's tasks gets a tuple. `kind` is the topology file's word for it."""

    SHUFFLE: ClassVar[Grouping]
    LOCAL_OR_SHUFFLE: ClassVar[Grouping]
    GLOBAL: ClassVar[Grouping]
    ALL: ClassVar[Grouping]
    NONE: ClassVar[Grouping]
    DIRECT: ClassVar[Grouping]

    def __init__(self, kind: str, keys: Sequence[str] = ()) -> None:
        self.kind = kind
        self.keys = list(keys)

    @classmethod
    def fields(cls, *fields: Any) -> Grouping:
        keys = fields[0] if len(fields) == 1 and isinstance(fields[0], list) else fields
        if not keys:
            raise ValueError("a fields grouping needs at least one field")
        return cls("fields", keys)

    @classmethod
    def custom_object(cls, java_class_name: str, arg_list: Sequence[Any]) -> Grouping:
        return cls("custom")

    @classmethod
    def custom_serialized(cls, java_serialized: bytes) -> Grouping:
        return cls("custom")


Grouping.SHUFFLE = Grouping("shuffle")
Grouping.LOCAL_OR_SHUFFLE = Grouping("local-or-shuffle")
Grouping.GLOBAL = Grouping("global")
Grouping.ALL = Grouping("all")
Grouping.NONE = Grouping("none")
Grouping.DIRECT = Grouping("direct")
