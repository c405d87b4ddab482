"""A spout that cannot replay, and notes what it has issued."""

import os
import sys
import uuid

from conch import Spout


class Tickets(Spout):
    def next_tuple(self) -> None:
        ticket = f"{os.getpid()} {uuid.uuid4()}"
        with open(sys.argv[1], "a") as issued:
            print(ticket, file=issued)
        self.emit([ticket], tup_id=ticket)


Tickets().run()
