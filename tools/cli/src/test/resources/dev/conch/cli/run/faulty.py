"""Components for FaultsTest. The argument names the one to run."""

import os
import sys
import time
from pathlib import Path

from conch import Bolt, ReliableSpout, Spout


class Numbers(ReliableSpout):
    def next_tuple(self):
        for n in range(100):
            self.emit([str(n)], tup_id=n)
        self.finish()


class Stubborn(Spout):
    value = "13"

    def activate(self):
        self.fail(1)

    def next_tuple(self):
        pass

    def fail(self, tup_id):
        self.emit([self.value], tup_id=tup_id)


class StubbornlyWrong(Stubborn):
    value = object()


class Doomed(Spout):
    def next_tuple(self):
        self.emit(["1"], tup_id=1, need_task_ids=True)
        os._exit(3)


class Relay(Bolt):
    def process(self, tup):
        self.emit([tup.values.n])


class Poisoned(Relay):
    def process(self, tup):
        if tup.values.n == "7":
            os._exit(3)
        if tup.values.n == "13":
            raise ValueError("unlucky")
        super().process(tup)


class CrashesAtTicks(Relay):
    def process_tick(self, tup):
        os._exit(3)


class HangsOnce(Relay):
    """The first child hangs, the second is killed while it starts, and the third works."""

    def initialize(self, conf, context):
        if Path("hung").exists() and not Path("killed").exists():
            Path("killed").touch()
            os.kill(os.getpid(), 9)

    def process(self, tup):
        if not Path("hung").exists():
            Path("hung").touch()
            time.sleep(600)
        super().process(tup)


globals()[sys.argv[1]]().run()
