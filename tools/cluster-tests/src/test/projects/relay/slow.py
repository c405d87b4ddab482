import time

from conch import Bolt, Tuple


class Slow(Bolt):
    def process(self, tup: Tuple) -> None:
        time.sleep(0.015)
        self.emit([tup.values.text])


Slow().run()
