"""Tells which call of a handler some code belongs to, on whatever thread or task it runs."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any


class Call:
    """One call of a handler. Its tasks and its `asyncio.to_thread` find it in their context."""

    def __init__(self) -> None:
        self._running = True
        self._ending = threading.RLock()

    def __enter__(self) -> Any:
        """Gives the call and keeps it from ending meanwhile, or gives None if it has ended."""
        self._ending.acquire()
        return self if self._running else None

    def __exit__(self, *_: object) -> None:
        self._ending.release()

    def end(self) -> None:
        with self._ending:
            self._running = False


class Calls:
    """Setting a context for each input would slow plain handlers, so those go by their thread."""

    def __init__(self) -> None:
        self._current: ContextVar[Call] = ContextVar("conch.call")
        # The component's thread holds this, except while it runs the event loop. Asking a lock
        # for its owner is the quickest test of a thread that Python has, and every emit makes it.
        self.plain = threading.RLock()
        self.in_plain_code = self.plain._is_owned  # type: ignore[attr-defined]

    def current(self) -> AbstractContextManager[Any]:
        """Gives the running call that started the caller, or None."""
        return self._current.get(_NO_CALL)

    @contextmanager
    def running(self, call: Call) -> Iterator[None]:
        token = self._current.set(call)
        try:
            yield
        finally:
            call.end()
            self._current.reset(token)

    def awaiting(self) -> AbstractContextManager[None]:
        """Surrounds the wait for a handler, which becomes a call unless it is one already."""
        with self.current() as call:
            return nullcontext() if call else self.running(Call())

    @contextmanager
    def in_loop(self) -> Iterator[None]:
        if was_plain := self.in_plain_code():
            self.plain.release()
        try:
            yield
        finally:
            if was_plain:
                self.plain.acquire()


_NO_CALL = nullcontext()
