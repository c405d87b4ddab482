"""Decides which of a concurrent bolt's handlers may start. It has no clock, and calls nobody."""

from __future__ import annotations

from collections import deque
from typing import Any, Generic, Protocol, TypeVar


class Scheduled(Protocol):
    # Those with one key, unless it is None, run one at a time and in order.
    key: Any
    # It starts when all before it have ended, and none after it starts until it has.
    alone: bool


_Item = TypeVar("_Item", bound=Scheduled)


class Schedule(Generic[_Item]):
    def __init__(self, slots: int) -> None:
        self._slots = slots
        self.running = 0
        # An item waits in these three in turn, and takes a slot only when it leaves the last.
        self._behind_alone: deque[_Item] = deque()
        self._behind_key: dict[Any, deque[_Item]] = {}
        self._ready: deque[_Item] = deque()
        self._alone = False

    @property
    def is_full(self) -> bool:
        return self.running + len(self._ready) >= self._slots

    def add(self, item: _Item) -> None:
        self._behind_alone.append(item)
        self._admit()

    def start_next(self) -> _Item | None:
        if not self._ready or self.running == self._slots:
            return None
        self.running += 1
        return self._ready.popleft()

    def end(self, item: _Item) -> None:
        self.running -= 1
        self._alone = False
        if self._behind_key.get(item.key):
            self._ready.append(self._behind_key[item.key].popleft())
        else:
            self._behind_key.pop(item.key, None)
        self._admit()

    def _admit(self) -> None:
        waiting = self._behind_alone
        while waiting and not self._alone:
            if waiting[0].alone and (self.running or self._ready):
                return
            item = waiting.popleft()
            self._alone = item.alone
            if item.key in self._behind_key:
                self._behind_key[item.key].append(item)
                continue
            if item.key is not None:
                self._behind_key[item.key] = deque()
            self._ready.append(item)
