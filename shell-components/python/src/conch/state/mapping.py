"""The map that a component knows as `self.state`."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping
from typing import Any, Callable

from ..exceptions import StateError
from ..protocol import state_text
from ..protocol.redaction import MissingKey, shown
from ..protocol.state_text import ABSENT
from ..protocol.streams.handshake import Handshake
from ..protocol.streams.values import INTEGER_LIMIT, BadValue
from .keys import Keys, spelt
from .large import BASES, LARGE, Large, TrackedDict, locate, owners_within, plain, watch_heapq
from .loans import CONTAINERS, Orphans, Snapshot, is_referred_to, lend, put_back, same
from .prefixes import Prefixes
from .values import Copier

# Holds the place of a value that is checked when its handler ends.
_UNCHECKED: list[Any] = []
# Room in a frame for what surrounds one entry.
_ENVELOPE_BYTES = 100

OUTSIDE_HANDLERS = (
    "self.state was changed outside a handler, where the change cannot be saved; "
    "change it in a handler such as process or next_tuple, not in close, a thread or a task"
)


class State(MutableMapping[Any, Any]):
    """Saved values never change, so that any thread can send them. User code gets copies."""

    __slots__ = (
        "_saved",
        "_changes",
        "_keys",
        "_prefixes",
        "_loans",
        "_snapshots",
        "_orphans",
        "_large",
        "_busy",
        "_least_large",
        "_max_depth",
        "_max_bytes",
        "_frame",
        "_in_handler",
    )

    def __init__(
        self, handshake: Handshake, changes: list[Any], frame: Callable[[Any], bytes]
    ) -> None:
        self._saved: dict[Any, Any] = {}
        self._changes = changes  # key, old value, new value, key, ...
        self._keys = Keys(handshake.state_key)
        self._prefixes: Prefixes | None = None
        self._loans: dict[Any, Any] = {}
        # The loans as they were before this handler.
        self._snapshots: dict[Any, Snapshot] = {}
        self._orphans = Orphans()
        self._large: dict[Any, Large] = {}
        # The large values that are changed and not saved yet, or that have guests.
        self._busy: dict[Any, Large] = {}
        self._least_large: float = LARGE
        self._max_depth = handshake.max_depth
        self._max_bytes = handshake.max_frame_bytes - _ENVELOPE_BYTES
        self._frame = frame
        self._in_handler = True

    def get(self, key: Any, default: Any = None) -> Any:
        if type(key) is not str and type(key) is not self._keys.plain_int:
            key = self._held(key)
        value = self._saved.get(key, ABSENT)
        if type(value) is int:
            return value
        if value is ABSENT:
            return default
        if type(value) not in CONTAINERS:
            return value
        if key not in self._loans:
            if key in self._large:
                return self._large[key].root
            snapshot: Snapshot = []
            loan = lend(value, snapshot)
            if sum(len(part) for part, _ in snapshot) >= self._least_large and watch_heapq():
                large = self._large[key] = Large(key, value, self._busy)
                return large.root
            self._loans[key] = loan
            self._snapshots[key] = snapshot
        return self._loans[key]

    def __getitem__(self, key: Any) -> Any:
        value = self.get(key, ABSENT)
        if value is ABSENT:
            raise MissingKey(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self._in_handler:
            raise StateError(OUTSIDE_HANDLERS)
        if type(key) is not str and type(key) is not self._keys.plain_int:
            key = self._held(key)
        saved = self._saved
        old = saved.get(key, ABSENT)
        if type(value) is not int or type(old) is not int or value.bit_length() > 64:
            if old is ABSENT:
                self._check_key(key)
                if self._prefixes:
                    self._prefixes.add(key)
            if key in self._large:
                if value is self._large[key].root and not self._large[key].replaced:
                    return
                self._replace_large(key)
            if type(value) is float or (type(value) is int and abs(value) < INTEGER_LIMIT):
                self._loans.pop(key, None)
            else:
                self._loans[key] = value
                if type(old) in CONTAINERS:
                    return
                value = _UNCHECKED
        saved[key] = value
        self._changes.extend((key, old, value))

    def __delitem__(self, key: Any) -> None:
        if not self._in_handler:
            raise StateError(OUTSIDE_HANDLERS)
        held = self._held(key)
        if held not in self._saved:
            raise MissingKey(key)
        if held in self._large:
            self._replace_large(held)
        self._loans.pop(held, None)
        self._changes += (held, self._saved[held], ABSENT)
        self._put(held, ABSENT)

    def __contains__(self, key: Any) -> bool:
        return (key if type(key) is str else self._held(key)) in self._saved

    def __iter__(self) -> Iterator[Any]:
        return map(spelt, self._saved) if self._keys.wrapped else iter(self._saved)

    def __len__(self) -> int:
        return len(self._saved)

    def __repr__(self) -> str:
        return repr(self.copy())

    def clear(self) -> None:
        for key in list(self):
            del self[key]

    def copy(self) -> dict[Any, Any]:
        """A shallow copy, as a dict."""
        return dict(self.items())

    def under(self, *prefix: Any) -> list[tuple[Any, Any]]:
        """The keys that go on past this prefix, each with its value, in no set order."""
        if len(prefix) == 1 and isinstance(prefix[0], (tuple, list)):
            prefix = tuple(prefix[0])
        if not prefix:
            raise TypeError("under() needs the start of a key; items() gives every entry")
        try:
            held = self._keys.parts(prefix)
        except BadValue as bad:
            raise _error(prefix, bad) from None
        return [(key, self[key]) for key in map(spelt, self._keys_under(held))]

    def _keys_under(self, prefix: tuple[Any, ...]) -> list[Any]:
        self._prefixes = self._prefixes or Prefixes(self._saved)
        return self._prefixes.under(prefix)

    def _put(self, key: Any, value: Any) -> None:
        """Sets or removes a saved value, and notes no change."""
        if value is not ABSENT:
            self._saved[key] = value
            if self._prefixes:
                self._prefixes.add(key)
        elif self._saved.pop(key, ABSENT) is not ABSENT and self._prefixes:
            self._prefixes.remove(key)

    def _held(self, key: Any) -> Any:
        try:
            return self._keys.held(key)
        except BadValue as bad:
            raise _error(key, bad) from None

    def _check_key(self, key: Any) -> None:
        try:
            self._keys.check(key)
            self._check_size(key, 0.0, 0)
        except BadValue as bad:
            raise _error(key, bad) from None

    def _check_size(self, key: Any, value: Any, at_most: int) -> None:
        # No character of a key's repr takes more than seven bytes, and a number needs room too.
        if at_most + 7 * len(key if type(key) is str else repr(key)) + 1000 > self._max_bytes:
            if self._framed_size(key, value) > self._max_bytes:
                raise self._too_large()

    def _framed_size(self, key: Any, value: Any) -> int:
        text = state_text.write([spelt(key)], [value])
        return len(self._frame({"command": "reply", "state": text}))

    def _too_large(self) -> BadValue:
        limit = self._max_bytes + _ENVELOPE_BYTES
        return BadValue(f"the entry is over the frame limit of {limit} bytes")

    def _restore(self, text: str) -> None:
        keys, values = state_text.read(text)
        for key, value in zip(keys, values):
            held = key if type(key) is str else self._keys.held(key)
            self._put(held, value)
            if value is ABSENT:
                self._loans.pop(held, None)
                self._snapshots.pop(held, None)
                self._end_large(held)

    def _settle(self) -> int:
        """Saves what has changed in the loans, and ends those that nothing refers to any more.

        Returns no less than the bytes of what it saved.
        """
        loans, saved, size = self._loans, self._saved, 0
        copier = Copier(self._max_depth)
        parts_by_key: dict[Any, list[Any]] = {}
        leaving = self._leaving() if self._busy or (loans and self._large) else ()
        checked = []
        for key, large in self._busy.items():
            if key not in leaving:
                try:
                    checked.append((large, *self._check_large(large, copier)))
                except BadValue as bad:
                    raise _error(key, bad) from None
        for key in loans:
            parts = parts_by_key[key] = []
            copier.size = 0
            try:
                value = copier.copy(loans, key, parts)
                old = saved[key]
                if old is _UNCHECKED or not same(value, old):
                    self._check_size(key, value, copier.size)
                    size += copier.size
                    saved[key] = value
                    self._changes += (key, old, value)
            except BadValue as bad:
                raise _error(key, bad) from None
        if self._orphans.watched:
            for key in self._orphans.changed(copier.seen):
                problem = "a value was changed that left the state when its handler failed"
                raise _error(key, BadValue(f"{problem}; take it from self.state again"))
        for key in leaving:
            self._end_large(key)
        for each in checked:
            size += self._keep_large(*each)
        # The snapshots refer to the parts too.
        snapshots = self._snapshots
        snapshots.clear()
        for key, parts in parts_by_key.items():
            if parts and is_referred_to(parts):
                snapshots[key] = [(part, part.copy()) for part in parts]
            else:
                del loans[key]
        return size

    def _replace_large(self, key: Any) -> None:
        large = self._large[key]
        large.note(setattr, large, "replaced", False)
        large.replaced = True

    def _leaving(self) -> set[Any]:
        """The large values that were replaced, or a part of which moved. Each is a loan again."""
        leaving = {key for key, large in self._busy.items() if large.replaced}
        owners = owners_within(self._loans.values())
        for large in self._busy.values():
            if moved := owners_within(large.newcomers()):
                owners += (large, *moved)
        for large in owners:
            if large.active and large.key not in leaving:
                leaving.add(large.key)
                self._loans[large.key] = large.root
        return leaving

    def _check_large(self, large: Large, copier: Copier) -> tuple[bool, int, list[Any]]:
        """Checks what is new in it. Returns whether it has changed, by how much, and its guests."""
        changed, copier.size = bool(large.undos), 0
        guests: dict[Any, Any] = {}
        known = {id(snapshot[0][0]): copy for _, _, copy, snapshot in large.guests}
        lent = [(holder, place, snapshot[0][0]) for holder, place, _, snapshot in large.guests]
        for holder, hint, item in large.added + lent:
            if type(holder) is TrackedDict:
                copier.check_name(hint)
            if type(item) is str or type(item) is int or type(item) is float:
                copier.copy([item], 0, [])
                continue
            for place in locate(holder, hint, item):
                if (id(holder), place) not in guests:
                    parts: list[Any] = []
                    size = copier.size
                    copy = copier.copy(holder, place, parts, holder.depth + 1)
                    if id(item) in known and same(copy, known[id(item)]):
                        copier.size = size
                    else:
                        changed = True
                    if parts:
                        guests[id(holder), place] = (holder, place, copy, parts)
        if changed and (large.size is None or large.size + copier.size > self._max_bytes):
            large.size = self._framed_size(large.key, plain(large.root))
            if large.size > self._max_bytes:
                raise self._too_large()
        return changed, copier.size, list(guests.values())

    def _keep_large(self, large: Large, changed: bool, size: int, guests: list[Any]) -> int:
        large.undos.clear()
        large.added.clear()
        large.guests.clear()
        for holder, place, copy, parts in guests:
            if is_referred_to(parts):
                large.guests.append((holder, place, copy, [(part, part.copy()) for part in parts]))
            else:
                tracked = large.track(copy, holder.depth + 1)
                BASES[type(holder)].__setitem__(holder, place, tracked)  # type: ignore[index]
        if changed:
            large.size = (large.size or 0) + size
            large.unsaved = True
            # This stands in for the change until `_save_large`, and nothing is sent before that.
            self._changes += (large.key, self._saved[large.key], self._saved[large.key])
        elif not (large.unsaved or large.guests):
            del self._busy[large.key]
        return size + changed

    def _save_large(self) -> None:
        """Copies the large values that have changed. No handler may be under way."""
        for key, large in list(self._busy.items()):
            if large.unsaved:
                old, self._saved[key] = self._saved[key], plain(large.root)
                self._changes += (key, old, self._saved[key])
                large.unsaved = False
            if not (large.guests or large.undos):
                del self._busy[key]

    def _end_large(self, key: Any) -> None:
        if large := self._large.pop(key, None):
            self._busy.pop(key, None)
            large.end()

    def _undo(self, changes: int) -> None:
        """Goes back to when the list of changes had this length."""
        undone, snapshots = self._changes[changes:], self._snapshots
        del self._changes[changes:]
        for key, old in zip(undone[-3::-3], undone[-2::-3]):
            self._put(key, old)
        restored = {id(part) for snapshot in snapshots.values() for part, _ in snapshot}
        for large in self._busy.values():
            added = [item for _, _, item in large.added]
            large.undo()
            for *_, snapshot in large.guests:
                put_back(snapshot)
                restored.update(id(part) for part, _ in snapshot)
            self._orphans.adopt({large.key: added}, restored)
        self._orphans.adopt(self._loans, restored)
        self._loans.clear()
        for key, snapshot in snapshots.items():
            put_back(snapshot)
            self._loans[key] = snapshot[0][0]


def _error(key: Any, bad: BadValue) -> StateError:
    return StateError(f"state[{shown(spelt(key))}]{bad.path[:200]}: {bad.problem}")
