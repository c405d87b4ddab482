"""A spout's async `next_tuple`, which may stay pending for as long as its source is quiet."""

from __future__ import annotations

import asyncio
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Callable

from .calls import Call, Calls
from .handlers import finished
from .loop import EventLoop


class PendingCall:
    def __init__(self, loop: EventLoop, calls: Calls) -> None:
        self._loop, self._calls = loop, calls
        self._call = Call()
        self.task: asyncio.Task[None] | None = None
        self._error: Exception | None = None
        loop.use_default_executor(_Executor(self._is_caller))

    def start(self, awaitable: Any) -> None:
        self.task = self._loop.start(self._await(awaitable))

    async def _await(self, awaitable: Any) -> None:
        self._call = call = Call()
        try:
            with self._calls.running(call):
                await finished(awaitable)
        except asyncio.CancelledError:
            self._error = RuntimeError("the handler was cancelled")
        except Exception as error:
            self._error = error
        finally:
            self._loop.stop_if_idle()

    def _is_caller(self) -> bool:
        with self._calls.current() as call:
            return call is self._call

    def wait(self, secs: float | None) -> bool:
        """Returns whether the call has ended, or raises what it raised."""
        assert self.task
        while not self.task.done():
            self._loop.run_for(secs)
            if secs is not None and not self.task.done():
                return False
        error, self._error, self.task = self._error, None, None
        self._loop.run_deferred()
        if error:
            raise error
        return True

    def cancel(self) -> None:
        self._loop.cancel(self.task)


class _Executor(ThreadPoolExecutor):
    """A thread cannot be cancelled, so one that `next_tuple` awaits must not hold up the exit."""

    def __init__(self, in_next_tuple: Callable[[], bool]) -> None:
        super().__init__(thread_name_prefix="asyncio")
        self._in_next_tuple = in_next_tuple

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if not self._in_next_tuple():
            return super().submit(fn, *args, **kwargs)
        future: Future[Any] = Future()

        def work() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(fn(*args, **kwargs))
                except BaseException as error:
                    future.set_exception(error)

        threading.Thread(target=work, name="conch-next-tuple", daemon=True).start()
        return future
