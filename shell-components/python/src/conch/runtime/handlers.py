"""Sees to it that a handler's body runs, whatever kind of function it is."""

from __future__ import annotations

from collections.abc import Iterable
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import TYPE_CHECKING, Any, Callable

from .calls import Calls

if TYPE_CHECKING:
    from .loop import EventLoop

# The flags of a code object. `inspect` names them, but is slow to import.
_COROUTINE = 0x80
_GENERATORS = 0x20 | 0x200

_LAZY = (GeneratorType, AsyncGeneratorType, map, filter)


class Handlers:
    """Has the component's event loop, once something needs one: asyncio is slow to import."""

    def __init__(self) -> None:
        self.loop: EventLoop | None = None
        self.calls = Calls()

    def prepare(self, component: object, names: Iterable[str]) -> None:
        """Raises TypeError for a handler that a call would not run."""
        for name in names:
            handler = getattr(component, name)
            if _flags(handler) & _GENERATORS:
                raise TypeError(
                    f"{type(component).__name__}.{name} is a generator, so calling it would run "
                    "none of it; use self.emit(...) in place of yield"
                )
            if is_async(handler):
                self.started_loop().make_current()

    def started_loop(self) -> EventLoop:
        if self.loop is None:
            from .loop import EventLoop

            self.loop = EventLoop(self.calls)
        return self.loop

    def finish(self, result: Any) -> Any:
        """Takes what a handler returned, awaits it if it is awaitable, and returns its value."""
        if not is_awaitable(result):
            return result
        value = self.started_loop().run(result)
        return self.finish(value) if isinstance(value, (CoroutineType, *_LAZY)) else value

    def call(self, handler: Callable[..., Any], *args: Any) -> None:
        """Calls a handler from code that an async handler may itself have called."""
        if self.loop and self.cannot_await(handler):
            self.loop.defer(lambda: self.finish(handler(*args)))
        elif (result := handler(*args)) is not None:
            self.finish(result)

    def cannot_await(self, handler: object) -> bool:
        """Whether the handler is async, and the loop is not free to run it now."""
        return self.loop is not None and self.loop.is_busy() and is_async(handler)


async def finished(result: Any) -> None:
    """As `Handlers.finish`, within the event loop."""
    while is_awaitable(result):
        result = await result
        if not isinstance(result, (CoroutineType, *_LAZY)):
            return


def is_awaitable(result: object) -> bool:
    if isinstance(result, _LAZY):
        raise TypeError(
            f"the handler returned a lazy {type(result).__name__}, which nothing would run; "
            "use self.emit(...) in a loop"
        )
    return hasattr(type(result), "__await__")


def is_unfinished(result: object) -> bool:
    """Whether `Handlers.finish` has anything to do."""
    return isinstance(result, _LAZY) or hasattr(type(result), "__await__")


def is_async(handler: object) -> bool:
    wrapped = getattr(handler, "__wrapped__", None)
    return bool(_flags(handler) & _COROUTINE) or (wrapped is not None and is_async(wrapped))


def _flags(handler: object) -> int:
    function = getattr(handler, "func", handler)  # As in a functools.partial.
    flags = getattr(getattr(function, "__code__", None), "co_flags", 0)
    return flags if isinstance(flags, int) else 0
