"""Remembers the newest post's time, and keeps telling it to the counters."""

from conch import Bolt, Tuple


class Clock(Bolt):
    def process(self, tup: Tuple) -> None:
        self.state["now"] = max(tup.values.ts, self.state.get("now", tup.values.ts))

    def process_tick(self, tup: Tuple) -> None:
        if "now" in self.state:
            self.emit([self.state["now"]])


if __name__ == "__main__":
    Clock().run()
