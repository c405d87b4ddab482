#!/usr/bin/env python3
import os
import signal
from pathlib import Path

from taxes import gross

from conch import Bolt

STOP_AT = int(os.environ["STOP_AT"])


def stop_once():
    mark = Path(os.environ["STOPS"], "price")
    if not mark.is_symlink():
        mark.symlink_to(str(os.getpid()))
        signal.pause()


class Price(Bolt):
    def process(self, tup):
        order = tup.values
        if order.id == STOP_AT:
            stop_once()
        country = self.tables["countries"][order.country]
        self.emit([order.id, country["name"], gross(order.net, country["tax"])])


Price().run()
