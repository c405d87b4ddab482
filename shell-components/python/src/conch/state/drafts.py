"""The state of a concurrent bolt. Each handler changes a draft, which is saved when it ends."""

from __future__ import annotations

import sys
from collections.abc import Iterator, MutableMapping
from typing import Any, Callable

from ..exceptions import StateError
from ..protocol.redaction import shown
from ..protocol.state_text import ABSENT
from ..protocol.streams.handshake import Handshake
from ..runtime.calls import Calls
from .keys import spelt
from .loans import Orphans
from .mapping import State

# The grouping's columns as the state holds them, or None for a handler that runs alone.
Scope = Any


class _Layer(MutableMapping[Any, Any]):
    """One handler's changes, over the saved entries."""

    def __init__(self, saved: dict[Any, Any], scope: Scope) -> None:
        self.changed: dict[Any, Any] = {}
        self._saved, self._scope = saved, scope

    def check(self, key: Any) -> None:
        scope = self._scope
        if scope and (key if type(key) is tuple else (key,))[: len(scope)] != scope:
            raise StateError(
                f"state[{shown(spelt(key))}] is not under this input's key; with concurrency, "
                "only a tick or an input with no key can use the entries of other keys"
            )

    def __getitem__(self, key: Any) -> Any:
        self.check(key)
        value = self.changed[key] if key in self.changed else self._saved[key]
        if value is ABSENT:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self.changed[key] = value

    def __delitem__(self, key: Any) -> None:
        self.changed[key] = ABSENT

    def __iter__(self) -> Iterator[Any]:
        self._check_alone()
        entries = {**self._saved, **self.changed}
        return (key for key, value in entries.items() if value is not ABSENT)

    def __len__(self) -> int:
        self._check_alone()
        changes = self.changed.items()
        return len(self._saved) + sum(
            (new is not ABSENT) - (k in self._saved) for k, new in changes
        )

    def _check_alone(self) -> None:
        if self._scope:
            raise StateError(
                "with concurrency, only a tick or an input with no key can go through the whole "
                "state; self.state.under(key) gives the entries under this input's key"
            )


class Draft(State):
    """Lends copies, as any state does, so dropping it undoes its handler."""

    __slots__ = ("_whole", "_layer")

    def __init__(self, handshake: Handshake, whole: State, scope: Scope) -> None:
        super().__init__(handshake, [], whole._frame)
        self._whole, self._keys, self._least_large = whole, whole._keys, float("inf")
        self._saved = self._layer = _Layer(whole._saved, scope)  # type: ignore[assignment]

    def _keys_under(self, prefix: tuple[Any, ...]) -> list[Any]:
        self._layer.check(prefix)
        size = len(prefix)
        own = [k for k in self._layer.changed if type(k) is tuple and k[:-1][:size] == prefix]
        keys = dict.fromkeys([*self._whole._keys_under(prefix), *own])
        return [key for key in keys if key in self._layer]

    def save(self) -> bool:
        """Adds its settled changes to the state and the next commit. Returns whether it had any."""
        for key, value in self._layer.changed.items():
            self._whole._put(key, value)
            self._whole._changes += (key, None, value)
        return bool(self._layer.changed)


class SharedState(MutableMapping[Any, Any]):
    """`self.state`: the caller's own draft or, outside the handlers, the saved entries to read."""

    def __init__(self, handshake: Handshake, whole: State, calls: Calls) -> None:
        self._handshake, self._whole, self._calls = handshake, whole, calls
        # Lists and dicts that user code still has, from drafts that have ended.
        self._kept = Orphans()

    def _use(self, method: Callable[..., Any], *args: Any) -> Any:
        with self._calls.current() as call:
            if hasattr(call, "draft"):
                if call.draft is None:
                    call.draft = Draft(self._handshake, self._whole, call.key)
                return method(call.draft, *args)
        draft = Draft(self._handshake, self._whole, None)
        draft._in_handler = False
        try:
            return method(draft, *args)
        finally:
            self._watch(draft)

    def _watch(self, draft: Draft) -> None:
        self._kept.adopt(draft._loans, set())
        draft._loans.clear()
        draft._snapshots.clear()

    def _check_kept(self) -> None:
        """Any running handler may have made such a change, so failing one would not undo it."""
        for key in self._kept.changed(set()):
            sys.exit(
                f"conch: state[{shown(spelt(key))}] was changed through a reference from outside "
                "the handler, which a bolt with concurrency cannot save; look it up in each handler"
            )

    def get(self, key: Any, default: Any = None) -> Any:
        return self._use(Draft.get, key, default)

    def __getitem__(self, key: Any) -> Any:
        return self._use(Draft.__getitem__, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._use(Draft.__setitem__, key, value)

    def __delitem__(self, key: Any) -> None:
        self._use(Draft.__delitem__, key)

    def __contains__(self, key: Any) -> Any:
        return self._use(Draft.__contains__, key)

    def __iter__(self) -> Any:
        return self._use(Draft.__iter__)

    def __len__(self) -> Any:
        return self._use(Draft.__len__)

    def __repr__(self) -> Any:
        return self._use(Draft.__repr__)

    def clear(self) -> None:
        self._use(Draft.clear)

    def copy(self) -> Any:
        return self._use(Draft.copy)

    def under(self, *prefix: Any) -> Any:
        return self._use(Draft.under, *prefix)
