"""The one order of the counters and the rankers, so that merged lists lose nothing."""

import heapq
from collections.abc import Iterable
from typing import TypedDict


class Entry(TypedDict):
    tag: str
    count: int


def best(size: int, entries: Iterable[Entry]) -> list[Entry]:
    return heapq.nsmallest(size, entries, key=lambda entry: (-entry["count"], entry["tag"]))
