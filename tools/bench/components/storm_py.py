"""The workloads for Storm's own storm.py."""

import sys
from typing import Any

import storm


class Relay(storm.BasicBolt):
    def process(self, tup: storm.Tuple) -> None:
        storm.emit([tup.values[0]])


class Split(storm.BasicBolt):
    def process(self, tup: storm.Tuple) -> None:
        for word in tup.values[0].split(" "):
            storm.emit([word])


class Filter(storm.BasicBolt):
    def process(self, tup: storm.Tuple) -> None:
        if tup.values[0].endswith("7"):
            storm.emit([tup.values[0]])


class Alternate(storm.BasicBolt):
    seen = 0

    def process(self, tup: storm.Tuple) -> None:
        storm.emit([tup.values[0]], stream="other" if self.seen % 2 else "default")
        self.seen += 1


class RelayAll(storm.BasicBolt):
    def process(self, tup: storm.Tuple) -> None:
        storm.emit(tup.values)


class Messages(storm.Spout):
    sent = 0

    def nextTuple(self) -> None:
        storm.emit([f"message {self.sent % 1000}"], id=str(self.sent))
        self.sent += 1


WORKLOADS: dict[str, Any] = {
    "relay": Relay,
    "split": Split,
    "filter": Filter,
    "alternate": Alternate,
    "posts": RelayAll,
    "nested": RelayAll,
    "spout": Messages,
}
WORKLOADS[sys.argv[1]]().run()
