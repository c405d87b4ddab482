"""Merges the latest list of each task that sends to it: a partial ranker, or the global one."""

from typing import Any

from ranking import best

from conch import Bolt, Tuple

RANKED = 100


class Rank(Bolt):
    def initialize(self, storm_conf: dict[str, Any], context: dict[str, Any]) -> None:
        # Not in `state`: the senders repeat their lists, and after a redeployment a list kept
        # for a task that is gone would rank its tags twice.
        self.latest: dict[int, dict[str, Any]] = {}

    def process(self, tup: Tuple) -> None:
        self.latest[tup.task] = tup.record

    def process_tick(self, tup: Tuple) -> None:
        if lists := self.latest.values():
            top = best(RANKED, (entry for each in lists for entry in each["top"]))
            self.emit({"until": max(each["until"] for each in lists), "top": top})


if __name__ == "__main__":
    Rank().run()
