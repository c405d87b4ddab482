"""The workloads for pystorm and for Conch's Python library. Only the import differs."""

import os
import sys
from typing import TYPE_CHECKING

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


class Messages(ReliableSpout):
    sent = 0

    def next_tuple(self) -> None:
        self.emit([f"message {self.sent % 1000}"], tup_id=str(self.sent))
        self.sent += 1


WORKLOADS = {"relay": Relay, "split": Split, "spout": Messages, "bytes": Relay, "doubles": Relay}
WORKLOADS[sys.argv[1]]().run()
