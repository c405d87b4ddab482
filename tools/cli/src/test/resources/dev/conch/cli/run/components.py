"""Components for RunCommandTest. The argument names the one to run."""

import sys
import time

from conch import BatchingBolt, Bolt, ReliableSpout, Spout


class Finite(ReliableSpout):
    def next_tuple(self):
        for n in range(100):
            self.emit([n], tup_id=n)
        self.finish()


class Endless(Spout):
    sent = 0

    def next_tuple(self):
        self.sent += 1
        self.emit([1], tup_id=self.sent)


class Relay(Bolt):
    def process(self, tup):
        self.emit([tup.values.n])


class Slow(Relay):
    def process(self, tup):
        time.sleep(0.04)
        super().process(tup)


class FailsOnce(Relay):
    has_failed = False

    def process(self, tup):
        if not self.has_failed:
            self.has_failed = True
            raise ValueError("once")
        super().process(tup)


class BadTick(Relay):
    def process_tick(self, tup):
        raise ValueError("in a tick")


class NeverAcks(Bolt):
    auto_ack = False

    def process(self, tup):
        pass


class Batches(BatchingBolt):
    def process_batch(self, key, tups):
        self.emit([sum(int(tup.values.n) for tup in tups)])


class Total(Bolt):
    total = 0

    def process(self, tup):
        if self.total == 0:
            self.log("\x1b[2Jhello")
        self.total += int(tup.values.n)

    def process_tick(self, tup):
        self.emit([str(self.total)])


globals()[sys.argv[1]]().run()
