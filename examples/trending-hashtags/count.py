"""Counts each tag over the five minutes up to the newest post, by the posts' own time."""

from datetime import datetime, timedelta, timezone
from typing import Any

import ring
from ranking import Entry, best

from conch import Bolt, Tuple

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
BUCKET = timedelta(seconds=5)
CANDIDATES = 1000


def bucket_of(tup: Tuple) -> int:
    ts: datetime = tup.values.ts
    return (ts - EPOCH) // BUCKET


class Count(Bolt):
    auto_ack = False

    def initialize(self, storm_conf: dict[str, Any], context: dict[str, Any]) -> None:
        # The time belongs to no tag, so it cannot be in the state. The clock's tuples stay
        # unacked until a tick has used them, and so a new child gets them again.
        self.times: list[Tuple] = []

    def process(self, tup: Tuple) -> None:
        if tup.stream == "clock":
            self.times.append(tup)
        else:
            bucket = bucket_of(tup)
            ring.add(self.state.setdefault(tup.values.tag, ring.empty(bucket)), bucket)
            self.ack(tup)

    def process_tick(self, tup: Tuple) -> None:
        if self.times:
            self.report(max(map(bucket_of, self.times)))
        for used in [*self.times, tup]:
            self.ack(used)
        self.times.clear()

    def report(self, now: int) -> None:
        entries: list[Entry] = []
        for tag, counts in list(self.state.items()):
            if count := ring.total(counts, now):
                entries.append({"tag": tag, "count": count})
            else:
                del self.state[tag]
        self.report_gauge("tags", len(self.state))
        until = EPOCH + (now + 1) * BUCKET
        self.emit({"task": self.task_id, "until": until, "top": best(CANDIDATES, entries)})


if __name__ == "__main__":
    Count().run()
