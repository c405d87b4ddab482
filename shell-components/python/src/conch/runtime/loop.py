"""A component's event loop.

It runs on the component's own thread, while a handler is awaited and while the component waits
for the host. So plain handlers, async ones and background tasks never run at the same moment.
"""

from __future__ import annotations

import asyncio
import os
import threading
from collections import deque
from collections.abc import Awaitable, Coroutine
from typing import Any, Callable

from .calls import Calls
from .tasks import finish_tasks
from .tuning import is_readable

_CLEAN_UP_SECS = 1.0


class EventLoop:
    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self._loop = asyncio.new_event_loop()
        self._thread = threading.get_ident()
        self._idle = False
        self._handler: asyncio.Future[Any] | None = None
        self._deferred: deque[Callable[[], object]] = deque()
        self._from_initialize: set[asyncio.Task[Any]] = set()

    def make_current(self) -> None:
        """Lets a plain handler find the loop with `asyncio.get_event_loop()`."""
        asyncio.set_event_loop(self._loop)

    def is_busy(self) -> bool:
        return self._loop.is_running() or threading.get_ident() != self._thread

    def runs_returned_task(self) -> bool:
        """Whether the caller is a task that a plain handler has returned, alone or gathered."""
        if self._handler is None or threading.get_ident() != self._thread:
            return False
        tasks = getattr(self._handler, "_children", [self._handler])
        return asyncio.current_task(self._loop) in tasks

    def start(self, coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        return self._loop.create_task(coroutine)

    def use_default_executor(self, executor: Any) -> None:
        """Unless the component has chosen or used one already."""
        if getattr(self._loop, "_default_executor", None) is None:
            self._loop.set_default_executor(executor)

    def run(self, awaitable: Awaitable[Any]) -> Any:
        if self.is_busy():
            raise RuntimeError(
                "an async handler cannot be awaited from here: the library was called by another "
                "async handler, or on another thread"
            )
        try:
            value = self._calls.await_call(self._complete, awaitable)
        except asyncio.CancelledError as error:  # It is no Exception, so would end the process.
            raise RuntimeError("the handler was cancelled") from error
        finally:
            self._handler = None
        self.run_deferred()
        return value

    def _complete(self, awaitable: Awaitable[Any]) -> Any:
        self._handler = asyncio.ensure_future(awaitable, loop=self._loop)
        return self._spin(self._loop.run_until_complete, self._handler)

    def cancel(self, task: asyncio.Future[Any] | None) -> None:
        """Cancels a handler, and lets it clean up."""
        if task and task.cancel():
            self._spin(self._loop.run_until_complete, asyncio.wait([task], timeout=_CLEAN_UP_SECS))
        if task and task.done() and not task.cancelled():
            task.exception()  # Or asyncio would log it.

    def defer(self, work: Callable[[], object]) -> None:
        """Has the component's thread do this as soon as the loop is free."""
        self._deferred.append(work)
        self.wake()

    def run_deferred(self) -> None:
        while self._deferred:
            self._deferred.popleft()()

    def wake(self) -> None:
        """Ends `run_until_readable`, from any thread."""
        self._loop.call_soon_threadsafe(self.stop_if_idle)

    def run_until_readable(self, fd: int | None, timeout: float | None) -> bool:
        """Runs the tasks at least once. Returns False if it was woken, or the time was up."""
        if fd is None or self._deferred or is_readable(fd):
            self.run_for(0)
        else:
            self._loop.add_reader(fd, self.stop_if_idle)
            os.set_blocking(fd, True)  # uvloop changes that.
            try:
                self.run_for(timeout)
            finally:
                self._loop.remove_reader(fd)
        return fd is None or is_readable(fd)

    def note_initialized(self) -> None:
        self._from_initialize = asyncio.all_tasks(self._loop)

    def close(self) -> None:
        """Lets the work that is under way finish first."""
        try:
            self.run(finish_tasks(self._from_initialize))
            self.run(self._loop.shutdown_asyncgens())
            self.run(self._loop.shutdown_default_executor())
        finally:
            self._loop.close()

    def run_for(self, secs: float | None) -> None:
        """Runs the tasks for this long, or until `stop_if_idle`."""
        timer = None if secs is None else self._loop.call_later(secs, self.stop_if_idle)
        self._idle = True
        try:
            self._spin(self._loop.run_forever)
        finally:
            self._idle = False
            if timer:
                timer.cancel()

    def stop_if_idle(self) -> None:
        if self._idle:
            self._loop.stop()

    def _spin(self, run: Callable[..., Any], *args: Any) -> Any:
        """Runs the loop, even under another, as in an async test or an `async def main()`."""
        outer, calls = asyncio._get_running_loop(), self._calls
        asyncio._set_running_loop(None)
        if was_plain := calls.in_plain_code():
            calls.plain.release()
        try:
            return run(*args)
        finally:
            if was_plain:
                calls.plain.acquire()
            asyncio._set_running_loop(outer)
