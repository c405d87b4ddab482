"""Tells which call of a handler some code belongs to, on whatever thread or task it runs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from threading import RLock, get_ident
from typing import Any, Callable


class Call:
    """One call of a handler. Its tasks and its `asyncio.to_thread` find it in their context."""

    def __init__(self) -> None:
        self.running = True
        self._ending = RLock()

    def __enter__(self) -> Any:
        """Gives the call and keeps it from ending meanwhile, or gives None if it has ended."""
        self._ending.acquire()
        return self if self.running else None

    def __exit__(self, *_: object) -> None:
        self._ending.release()

    def end(self) -> None:
        with self._ending:
            self.running = False


class Calls:
    """Setting a context for each input would slow plain handlers, so those go by their thread."""

    def __init__(self) -> None:
        self._current: ContextVar[Call] = ContextVar("conch.call")
        self._awaited: Call | None = None
        self._thread = 0
        # The component's thread holds this, except while it runs the event loop. Asking a lock
        # for its owner is the quickest test of a thread that Python has, and every emit makes it.
        self.plain = RLock()
        self.in_plain_code = self.plain._is_owned  # type: ignore[attr-defined]

    def current(self) -> AbstractContextManager[Any]:
        """Gives the running call that started the caller, or None."""
        return self._current.get(_NO_CALL)

    def in_awaited_call(self) -> bool:
        """Whether the caller is part of the handler being awaited, and on the loop's thread."""
        return self._current.get(_NO_CALL) is self._awaited and get_ident() == self._thread

    @contextmanager
    def running(self, call: Call) -> Iterator[None]:
        token = self._current.set(call)
        try:
            yield
        finally:
            call.end()
            self._current.reset(token)

    def await_call(self, wait: Callable[[Any], Any], awaitable: Any) -> Any:
        """Makes a handler a call while it is awaited, unless it is part of one already."""
        if (outer := self._current.get(None)) and outer.running:
            return wait(awaitable)
        self._awaited = call = Call()
        self._thread, token = get_ident(), self._current.set(call)
        try:
            return wait(awaitable)
        finally:
            self._awaited = None
            call.end()
            self._current.reset(token)


_NO_CALL = nullcontext()
