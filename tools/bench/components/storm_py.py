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


class Messages(storm.Spout):
    sent = 0

    def nextTuple(self) -> None:
        storm.emit([f"message {self.sent % 1000}"], id=str(self.sent))
        self.sent += 1


WORKLOADS: dict[str, Any] = {"relay": Relay, "split": Split, "spout": Messages}
WORKLOADS[sys.argv[1]]().run()
