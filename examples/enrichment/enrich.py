"""Joins each event to its country. An event whose code the table lacks is kept, with none."""

from conch import Bolt, Tuple


class Enrich(Bolt):
    def process(self, tup: Tuple) -> None:
        country = self.tables["countries"].get(tup.values.countryCode)
        self.emit({**tup.record, "country": country})


if __name__ == "__main__":
    Enrich().run()
