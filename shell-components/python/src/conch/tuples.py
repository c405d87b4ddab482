"""What a bolt receives."""

from __future__ import annotations

from typing import Any, NamedTuple


class Tuple(NamedTuple):
    """One input. `values` is a namedtuple of its flat values, with `Item.X` as `Item_X`."""

    id: int | str
    component: str
    stream: str
    task: int
    values: Any

    @property
    def record(self) -> dict[str, Any]:
        """The values by field name, with flattened records put together again."""
        record: dict[str, Any] = {}
        for path, value in zip(self.values._paths, self.values):
            holder = record
            for key in path[:-1]:
                holder = holder.setdefault(key, {})
            holder[path[-1]] = value
        return record
