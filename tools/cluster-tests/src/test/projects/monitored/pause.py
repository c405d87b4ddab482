import sys
import time

from conch import Bolt


class Pause(Bolt):
    def process(self, tup):
        time.sleep(float(sys.argv[1]))
        self.emit([tup.values.text])


Pause().run()
