"""The word count's splitter, on pystorm."""

from pystorm import Bolt, Tuple


class Split(Bolt):
    def process(self, tup: Tuple) -> None:
        for word in tup.values[0].lower().split():
            self.emit([word], stream="Word")


Split().run()
