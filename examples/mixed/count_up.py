import sys

from conch import ReliableSpout


class CountUp(ReliableSpout):
    numbers = iter(range(1, int(sys.argv[1]) + 1))

    def next_tuple(self) -> None:
        number = next(self.numbers, None)
        if number is None:
            self.finish()
        else:
            self.emit([number], tup_id=number)


CountUp().run()
