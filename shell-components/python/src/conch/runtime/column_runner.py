"""Runs a bolt that takes and emits whole columns."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..columns import Columns, as_list
from ..exceptions import EmitError, StormWentAwayError
from ..protocol.messages import Batch, Run
from ..protocol.streams.stream import raise_if_unreadable
from ..tuples import Tuple
from .bolt_runner import BoltRunner
from .runner import is_overridden, retry_reason

if TYPE_CHECKING:
    from ..column_bolt import ColumnBolt


class ColumnRunner(BoltRunner):
    handler_names = (*BoltRunner.handler_names, "process_columns")
    takes_columns = True
    component: ColumnBolt
    # The inputs of the call that is running.
    _ids: list[Any] | None = None
    _warned = False
    # While runs are out of the inputs' order: how many are done, and cannot count as worked yet.
    _uncounted: int | None = None

    def emit_columns(self, columns: Any, stream: str | None, rows: Any) -> None:
        with self._calls.current() as call:
            inside = self._is_inside(call)
            if rows is not None and not inside:
                raise EmitError("only the handler of a batch can give rows, not another thread")
            if not inside:
                self._note_stray()
            self._emit_columns(columns, stream, rows, inside)

    def _emit_columns(self, columns: Any, stream: str | None, rows: Any, inside: bool) -> None:
        ids = self._ids if inside else None
        names = list(columns.keys()) if hasattr(columns, "keys") else None
        lists = list(map(as_list, columns if names is None else map(columns.__getitem__, names)))
        anchors = ids if rows is None else self._ids_at(as_list(rows))
        if anchors is None:
            anchors = [None] * len(lists[0] if lists else ())
        for name, column in zip(names or range(len(lists)), lists):
            if len(column) != len(anchors):
                of = "rows" if rows is not None else "the batch" if ids else "the first"
                raise EmitError(
                    f"column {name!r} has {len(column)} values, but {of} has {len(anchors)}"
                )
        if self._firing and inside:
            anchors = [self._firing] * len(anchors)
        elif not self.component.auto_anchor:
            anchors = [None] * len(anchors)
        elif self.emitter.current is not self._ids:  # Some have had their verdict.
            anchors = [id_ if id_ in self.held else None for id_ in anchors]
        self.emitter.emit_columns(names, lists, stream, anchors)

    def _ids_at(self, rows: list[Any]) -> list[Any]:
        ids = self._ids or []
        if rows and type(rows[0]) is bool:
            raise EmitError("rows are positions in the batch, not a mask")
        if rows and not 0 <= min(rows) <= max(rows) < len(ids):
            raise EmitError(f"rows go from {min(rows)} to {max(rows)} in a batch of {len(ids)}")
        return list(map(ids.__getitem__, map(operator.index, rows)))

    def _work_through(self, batch: Batch) -> None:
        if batch.is_tick:
            return super()._work_through(batch)
        runs = list(batch.runs)
        in_order = len(runs) == 1 or all(a.ids[-1] < b.ids[0] for a, b in zip(runs, runs[1:]))
        self._uncounted = None if in_order else 0
        for run in runs:
            if run.source.is_timer:
                self._count_the_rest()
                timers = [
                    Tuple(id_, run.source.component, run.source.name, -1, values)
                    for id_, values in zip(run.ids, zip(*run.columns))
                ]
                super()._work_through(Batch(run.ids, timers, has_timers=True))
            else:
                self.held.recent.update(run.ids)
                self._try(run, batch.readable)
        self._count_the_rest()

    def _commit(self, size: int) -> None:
        assert self.transactions
        if self._uncounted is not None:
            self._uncounted, size = self._uncounted + size, 0
        self.transactions.commit(size)

    def _count_the_rest(self) -> None:
        if self._uncounted and self.transactions:
            self.transactions.commit(self._uncounted)
            self._uncounted = 0

    def _try(self, run: Run, readable: bool) -> bool:
        """Works through the inputs, and returns whether none of them raised by itself."""
        transactions, size = self.transactions, len(run.ids)
        assert transactions
        try:
            for column in () if readable else run.columns:
                raise_if_unreadable(column)
            self._call_handler(run)
            transactions.end_batch(run.ids)
        except StormWentAwayError:
            raise
        except Exception as error:
            if size == 1 or retry_reason(error):
                self._abandon(error, list(run.ids), Columns(run))
                self._commit(size)
                return False
            problem = repr(error)
        else:
            self._commit(size)
            return True
        transactions.undo()
        halves = [self._try(run.part(*ends), readable) for ends in _halves(size)]
        if all(halves) and not self._warned:
            self._warned = True
            self.component.log(
                f"A batch of {size} raised {problem[:1000]}, but its parts did not", "warn"
            )
        return all(halves)

    def _call_handler(self, run: Run) -> None:
        emitter, held = self.emitter, self.held.recent
        self._ids = ids = list(run.ids)
        all_held = held.issuperset(ids)
        emitter.current = ids if all_held else [id_ for id_ in ids if id_ in held] or None
        batch = Columns(run)
        self._several = (emitter.current or [], [batch])
        try:
            self.handlers.finish(self.component.process_columns(batch))
            unsettled: Sequence[Any] = emitter.current or ()
        finally:
            self._ids = self._several = emitter.current = None
        if not self.component.auto_ack:
            return
        if is_overridden(self.component.ack):
            self._ack_all(ids)
        else:
            held.difference_update(unsettled)
            self.outbox.acks += unsettled


def _halves(size: int) -> list[tuple[int, int]]:
    return [(0, size // 2), (size // 2, size)]
