"""The batched form: many tuples per message, by column.

Work that is done for each tuple goes through `map` and `zip`, which keep the loop in C.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, compress, count, groupby, islice, repeat, starmap
from operator import iadd, is_not, itemgetter, sub
from typing import Any

from ..tuples import Tuple
from . import refusals, state_text
from .framing import Framing
from .messages import Batch, Command, Refusal, Reply, Route, Run, Runs
from .passed_on import PassedOn, thawed
from .streams.handshake import Handshake
from .streams.stream import Input, Row


class BatchedCodec:
    id_type: type = int

    def __init__(self, framing: Framing, handshake: Handshake, is_spout: bool) -> None:
        self._framing = framing
        self._inputs = handshake.inputs
        self._limit = handshake.max_frame_bytes
        self._is_spout = is_spout
        self._compact = handshake.compact and not is_spout
        self.passed_on = PassedOn(handshake.types) if handshake.references else None

    def batch(self, message: dict[str, Any], by_column: bool = False) -> Batch:
        groups, order = message.get("groups", ()), message.get("order")
        if not groups:
            return Batch((), (), flush=bool(message.get("flush")))
        total, is_tick, has_timers, readable = 0, False, False, True
        wire = [list(group["columns"]) for group in groups] if self.passed_on else []
        for group in groups:
            source = self._inputs[group["input"]]
            readable &= source.read(group["columns"], "unreadable" in message)
            total += group["count"]
            is_tick = source.is_tick
            has_timers |= source.is_timer
        first = message.get("id", 0)
        ids = list(range(first, first + total))
        if self.passed_on:
            if readable and not (is_tick or order):
                sources = [self._inputs[group["input"]] for group in groups]
                read = [group["columns"] for group in groups]
                self.passed_on.keep(range(first, first + total), sources, wire, read)
            self.passed_on.count(total)
        if by_column and not is_tick:
            return Batch(ids, (), False, readable, self._runs(groups, order, ids))
        tuples = self._tuples(groups, order, iter(ids))
        return Batch(ids, tuples, is_tick, readable, has_timers=has_timers)

    def _tuples(self, groups: Any, order: Any, ids: Iterator[int]) -> Iterator[Tuple]:
        parts: list[Iterator[Tuple]] = []
        for group in groups:
            source, columns = self._inputs[group["input"]], group["columns"]
            values = _instances(source.values_type, zip(*columns) if columns else repeat(()))
            origin = repeat(source.component), repeat(source.name), repeat(group["task"])
            parts.append(islice(_instances(Tuple, zip(ids, *origin, values)), group["count"]))
        # Unlike a map, a chain lets go of the columns when it ends.
        return chain(map(next, map(parts.__getitem__, order))) if order else chain(*parts)

    def _runs(self, groups: Any, order: Any, ids: list[int]) -> Iterator[Run]:
        """Gathers each stream's inputs. None overtakes a timer, or another from the same task."""
        sources = [self._inputs[group["input"]] for group in groups]
        if len(groups) == 1:
            yield Run(sources[0], ids, groups[0]["columns"])
            return
        order = order or _joined([n] * group["count"] for n, group in enumerate(groups))
        # The places of each run's inputs, and the last run of each stream and of each task.
        runs: list[list[int]] = []
        of_source: dict[Input, int] = {}
        of_task: dict[int, int] = {}
        end, among_timers = 0, False
        for source, stretch in groupby(order, sources.__getitem__):
            numbers = list(stretch)
            tasks = {groups[number]["task"] for number in set(numbers)}
            if source.is_timer or among_timers:
                of_source.clear()
            among_timers = source.is_timer
            if of_source.get(source, -1) < max(of_task.get(task, 0) for task in tasks):
                of_source[source] = len(runs)
                runs.append([])
            of_task.update(dict.fromkeys(tasks, of_source[source]))
            runs[of_source[source]] += range(end, end := end + len(numbers))
        rests = [list(map(iter, group["columns"])) for group in groups]
        for places in runs:
            source = sources[order[places[0]]]
            origins = list(map(rests.__getitem__, map(order.__getitem__, places)))
            columns = [list(map(next, map(itemgetter(n), origins))) for n in range(source.width)]
            yield Run(source, list(map(ids.__getitem__, places)), columns)

    def command(self, message: dict[str, Any]) -> Command:
        acks, fails = from_ranges(message.get("ack", ())), from_ranges(message.get("fail", ()))
        return Command(message["command"], acks, fails, message.get("room", 0))

    def encode(self, reply: Reply) -> list[bytes]:
        frames = self._frames(reply)
        if self.passed_on and reply.worked:
            self.passed_on.worked += reply.worked
        return frames

    def _frames(self, reply: Reply) -> list[bytes]:
        if not reply.refusals and (data := self._whole(reply)):
            return [data]
        # A refusal fails its anchors, so it goes after the other emits and before the acks.
        refused = list(reply.refusals)
        reply = reply.by_row()
        frames = self._emits(reply.routes, reply.rows, reply.tags, refused)
        frames += [
            refusals.encode(self._framing, refusal, self._is_spout, self._limit)
            for refusal in refused
        ]
        frames += self._changes(reply.keys, reply.values)
        rest = reply._replace(routes=(), rows=(), tags=(), keys=(), values=())
        return frames + self._verdicts(rest)

    def _changes(self, keys: Sequence[Any], values: Sequence[Any]) -> list[bytes]:
        """Halves the changes until each part can be framed. The state lets in no larger one."""
        if not keys:
            return []
        data = self._framing.frame(self._message(Reply(keys=keys, values=values)))
        if len(data) <= self._limit or len(keys) == 1:
            return [data]
        half = len(keys) // 2
        return self._changes(keys[:half], values[:half]) + self._changes(keys[half:], values[half:])

    def _emits(
        self,
        routes: Sequence[Route],
        rows: Sequence[Row],
        tags: Sequence[Any],
        refused: list[Refusal],
    ) -> list[bytes]:
        """Halves the emits until each part can be framed, or is one emit to refuse."""
        if not rows:
            return []
        if data := self._whole(Reply(routes, rows, tags)):
            return [data]
        if len(rows) == 1:
            row = tuple(thawed(rows[0])) if self.passed_on else rows[0]
            refused.append(refusals.explain(routes[0], row, tags[0], self._limit))
            return []
        half = len(rows) // 2
        frames = self._emits(routes[:half], rows[:half], tags[:half], refused)
        return frames + self._emits(routes[half:], rows[half:], tags[half:], refused)

    def _verdicts(self, reply: Reply) -> list[bytes]:
        data = self._framing.frame(self._message(reply))
        lists = {"acks": reply.acks, "fails": reply.fails, "applied": reply.applied}
        if len(data) <= self._limit or max(map(len, lists.values())) < 2:
            return [data]
        first: dict[str, Any] = {name: ids[: len(ids) // 2] for name, ids in lists.items()}
        rest: dict[str, Any] = {name: ids[len(ids) // 2 :] for name, ids in lists.items()}
        return self._verdicts(Reply(**first)) + self._verdicts(reply._replace(**rest))

    def _whole(self, reply: Reply) -> bytes | None:
        try:
            data = self._framing.frame(self._message(reply))
        except ValueError:
            return None
        return data if len(data) <= self._limit else None

    def _message(self, reply: Reply) -> dict[str, Any]:
        message: dict[str, Any] = {"command": "reply"}
        routes = reply.routes
        if routes and routes.count(routes[0]) == len(routes):
            message["groups"] = [self._group(routes[0], reply.rows, reply.tags)]
        elif routes:
            numbers = {route: number for number, route in enumerate(dict.fromkeys(routes))}
            order = list(map(numbers.__getitem__, routes))
            rows: list[list[Row]] = [[] for _ in numbers]
            tags: list[list[Any]] = [[] for _ in numbers]
            for number, row, tag in zip(order, reply.rows, reply.tags):
                rows[number].append(row)
                tags[number].append(tag)
            message["groups"] = list(map(self._group, numbers, rows, tags))
            if any(route.by_row for route in numbers):
                entries = zip(order, routes, reply.tags)
                order = _joined(
                    [n] * (len(tag) if route.by_row else 1) for n, route, tag in entries
                )
            message["order"] = order
        if reply.acks:
            message["ack"] = to_ranges(reply.acks)
        if reply.fails:
            message["fail"] = to_ranges(reply.fails)
        if reply.worked:
            message["worked"] = reply.worked
        if reply.finished:
            message["finished"] = True
        if reply.keys:
            message["state"] = state_text.write(reply.keys, reply.values)
        if reply.applied:
            message["applied"] = to_ranges(reply.applied)
        if reply.commit:
            message["commit"] = True
        return message

    def _group(self, route: Route, rows: Sequence[Row], tags: Any) -> dict[str, Any]:
        if route.by_row and len(rows) == 1:
            columns, tags = list(rows[0]), tags[0]
        else:
            columns = [list(map(itemgetter(index), rows)) for index in range(len(rows[0]))]
            if route.by_row:
                columns, tags = list(map(_joined, columns)), _joined(tags)
        group = {"stream": route.output.stream, "count": len(tags), "columns": columns}
        anchors: Any = self._compact and (_as_range(tags) or _as_runs(tags))
        if type(anchors) is range:
            group["anchorsFrom"] = anchors.start
        elif anchors and 2 * len(anchors.tags) < len(tags):
            group["anchorRuns"] = runs = anchors.tags * 2
            runs[0::2], runs[1::2] = anchors.tags, anchors.counts
        elif any(map(is_not, tags, repeat(None))):
            group["ids" if self._is_spout else "anchors"] = list(tags)
        if self.passed_on:
            if anchors:
                self.passed_on.refer(columns, anchors)
            if self.passed_on.has_frozen:
                columns[:] = [thawed(c) if bytes in map(type, c) else c for c in columns]
        if route.task is not None:
            group["task"] = route.task
        if route.need_task_ids:
            group["need_task_ids"] = True
        return group


def _as_runs(tags: Sequence[Any] | Runs) -> Runs | None:
    """None unless each tuple is anchored to one input."""
    if not isinstance(tags, Runs):
        if type(tags[0]) is not int:
            return None
        starts = [0, *compress(count(1), map(is_not, tags, islice(tags, 1, None)))]
        counts = list(map(sub, [*starts[1:], len(tags)], starts))
        tags = Runs(list(map(tags.__getitem__, starts)), counts)
    try:
        return tags if min(tags.tags) > 0 else None
    except TypeError:
        return None


def _as_range(tags: Sequence[Any] | Runs) -> range | None:
    """None unless the tuples are anchored to one input each, and those follow one another."""
    ids = tags.tags if isinstance(tags, Runs) else tags
    first, size = ids[0], len(tags)
    if type(first) is not int or first <= 0 or ids[-1] != first + size - 1:
        return None
    return range(first, first + size) if ids == list(range(first, first + size)) else None


def to_ranges(ids: Sequence[int]) -> list[int]:
    if ids == list(range(ids[0], ids[0] + len(ids))):
        return [ids[0], len(ids)]
    ranges: list[int] = []
    for id_ in ids:
        if ranges and id_ == ranges[-2] + ranges[-1]:
            ranges[-1] += 1
        else:
            ranges += (id_, 1)
    return ranges


def from_ranges(ranges: Sequence[int]) -> Iterable[int]:
    return chain(*(range(first, first + size) for first, size in zip(ranges[::2], ranges[1::2])))


def _joined(lists: Iterable[list[Any]]) -> list[Any]:
    return reduce(iadd, lists, [])


def _instances(kind: Any, rows: Iterable[Row]) -> Iterator[Any]:
    """Makes namedtuples without calling their constructor, which is written in Python."""
    return starmap(tuple.__new__, zip(repeat(kind), rows))
