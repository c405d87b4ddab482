"""The bolts' workloads for the column API of Conch's Python library."""

import sys
from typing import Any

from conch import ColumnBolt, Columns


class Relay(ColumnBolt):
    def __init__(self, fields: int = 1) -> None:
        super().__init__()
        self.fields = fields

    def process_columns(self, batch: Columns) -> None:
        self.emit_columns([batch[field] for field in range(self.fields)])


class Split(ColumnBolt):
    def process_columns(self, batch: Columns) -> None:
        words: list[str] = []
        rows: list[int] = []
        for row, text in enumerate(batch[0]):
            parts = text.split(" ")
            words += parts
            rows += [row] * len(parts)
        self.emit_columns([words], rows=rows)


class Filter(ColumnBolt):
    def process_columns(self, batch: Columns) -> None:
        texts = batch[0]
        rows = [row for row, text in enumerate(texts) if text.endswith("7")]
        self.emit_columns([[texts[row] for row in rows]], rows=rows)


class Alternate(ColumnBolt):
    seen = 0

    def process_columns(self, batch: Columns) -> None:
        for turn, stream in enumerate(("default", "other")):
            first = (self.seen + turn) % 2
            self.emit_columns([batch[0][first::2]], stream, rows=range(first, len(batch), 2))
        self.seen += len(batch)


WORKLOADS: dict[str, Any] = {
    "relay": Relay,
    "split": Split,
    "filter": Filter,
    "alternate": Alternate,
    "posts": lambda: Relay(5),
    "nested": lambda: Relay(3),
    "bytes": Relay,
    "doubles": Relay,
}
WORKLOADS[sys.argv[1]]().run()
