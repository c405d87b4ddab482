"""The workloads for pystorm and for Conch's Python library. Only the import differs."""

import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or os.environ.get("BENCH_LIBRARY") != "pystorm":
    from conch import Bolt, ReliableSpout, Tuple
else:
    from pystorm import Bolt, ReliableSpout, Tuple


class Relay(Bolt):
    def process(self, tup: Tuple) -> None:
        self.emit([tup.values[0]])


class Split(Bolt):
    def process(self, tup: Tuple) -> None:
        for word in tup.values[0].split(" "):
            self.emit([word])


class Filter(Bolt):
    def process(self, tup: Tuple) -> None:
        if tup.values[0].endswith("7"):
            self.emit([tup.values[0]])


class Alternate(Bolt):
    seen = 0

    def process(self, tup: Tuple) -> None:
        self.emit([tup.values[0]], stream="other" if self.seen % 2 else "default")
        self.seen += 1


class RelayAll(Bolt):
    def process(self, tup: Tuple) -> None:
        self.emit(tup.values)


class Messages(ReliableSpout):
    sent = 0

    def next_tuple(self) -> None:
        self.emit([f"message {self.sent % 1000}"], tup_id=str(self.sent))
        self.sent += 1


class Count(Bolt):
    def __init__(self, idle_keys: int = 0, idle_value: object = 1) -> None:
        super().__init__()
        self.idle_keys = idle_keys
        self.idle_value = idle_value

    def initialize(self, storm_conf: dict[str, Any], context: dict[str, Any]) -> None:
        self.counts: Any = self.state if os.environ.get("BENCH_STATE") else {}
        if not self.counts:
            self.counts.update((f"idle{n}", self.idle_value) for n in range(self.idle_keys))
        if len(self.counts) < self.idle_keys:
            raise RuntimeError("keys were lost")

    def process(self, tup: Tuple) -> None:
        word = tup.values[0]
        count = self.counts[word] = self.counts.get(word, 0) + 1
        self.emit([count])


WORKLOADS: dict[str, Any] = {
    "relay": Relay,
    "split": Split,
    "filter": Filter,
    "alternate": Alternate,
    "posts": RelayAll,
    "nested": RelayAll,
    "spout": Messages,
    "bytes": Relay,
    "doubles": Relay,
    "count": Count,
    "count-1m": lambda: Count(1_000_000),
    "respawn": lambda: Count(1_000_000, "x" * 90),
    "reload": lambda: Count(1_000_000, "x" * 90),
}
WORKLOADS[sys.argv[1]]().run()
