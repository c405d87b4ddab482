"""One tag's counts in its last 60 buckets, as a plain value. Bucket n is in slot n % 60."""

from typing import TypedDict

BUCKETS = 60


class Ring(TypedDict):
    newest: int
    counts: list[int]


def empty(bucket: int) -> Ring:
    return {"newest": bucket, "counts": [0] * BUCKETS}


def add(ring: Ring, bucket: int) -> None:
    """Counts one post, unless it is a lap or more behind the ring's newest."""
    if bucket <= ring["newest"] - BUCKETS:
        return
    for slot in _overtaken(ring, bucket):
        ring["counts"][slot] = 0
    ring["newest"] = max(ring["newest"], bucket)
    ring["counts"][bucket % BUCKETS] += 1


def total(ring: Ring, now: int) -> int:
    """The count in the window whose last bucket is `now`."""
    counts = ring["counts"]
    return sum(counts) - sum(counts[slot] for slot in _overtaken(ring, now))


def _overtaken(ring: Ring, now: int) -> list[int]:
    """The slots whose counts have left the window by `now`."""
    last = min(now, ring["newest"] + BUCKETS)
    return [bucket % BUCKETS for bucket in range(ring["newest"] + 1, last + 1)]
