"""Counts each tag over the five minutes up to the newest post, by the posts' own time."""

from __future__ import annotations

from datetime import datetime, timedelta, timezone
from typing import Any

import ring
from ranking import Entry, best

from conch import Bolt, Tuple

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
BUCKET = timedelta(seconds=5)
CANDIDATES = 1000


class Count(Bolt):
    def initialize(self, storm_conf: dict[str, Any], context: dict[str, Any]) -> None:
        self.rings: dict[str, ring.Ring] = {}
        self.now: int | None = None

    def process(self, tup: Tuple) -> None:
        bucket = (tup.values.ts - EPOCH) // BUCKET
        now = self.now = bucket if self.now is None else max(self.now, bucket)
        if tup.stream == "tags" and bucket > now - ring.BUCKETS:
            counts = self.rings.get(tup.values.tag) or ring.empty(bucket)
            ring.add(counts, bucket)
            self.rings[tup.values.tag] = counts

    def process_tick(self, tup: Tuple) -> None:
        if self.now is None:
            return
        entries: list[Entry] = []
        for tag, counts in list(self.rings.items()):
            if count := ring.total(counts, self.now):
                entries.append({"tag": tag, "count": count})
            else:
                del self.rings[tag]
        self.report_gauge("tags", len(self.rings))
        until = EPOCH + (self.now + 1) * BUCKET
        self.emit({"task": self.task_id, "until": until, "top": best(CANDIDATES, entries)})


if __name__ == "__main__":
    Count().run()
