"""A bolt for storm.py or pystorm that emits on streams and with widths of its own choosing."""

import os
import sys


def work(values, emit):
    if values[0] == "crash":
        os._exit(3)
    emit([values[0]])
    emit([values[0], 2], stream="other")


if sys.argv[1] == "pystorm":
    import pystorm

    class Pystorm(pystorm.Bolt):
        def process(self, tup):
            work(tup.values, self.emit)

    Pystorm().run()
else:
    sys.path.append(sys.argv[2])
    import storm

    class Stock(storm.BasicBolt):
        def process(self, tup):
            work(tup.values, storm.emit)

    Stock().run()
