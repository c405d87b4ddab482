#!/usr/bin/env python3
from pathlib import Path

from conch import Bolt, Tuple


class Double(Bolt):
    def process(self, tup: Tuple) -> None:
        # A child may write in its folder.
        Path("seen").touch()
        self.emit([tup.values.at, 2 * tup.values.metres])


Double().run()
