"""Messages from the host."""

from __future__ import annotations

import threading
from collections import deque
from contextlib import suppress
from typing import Any

from ..exceptions import StormWentAwayError
from ..protocol.framing import Reader
from .handlers import Handlers
from .tuning import PIPE_BYTES, is_readable


class Inbox:
    """Has no thread of its own: whichever thread needs a message reads, for all of them."""

    def __init__(self, stream: Any, frames: Reader, handlers: Handlers) -> None:
        stream = getattr(stream, "buffer", stream)
        self._read = getattr(stream, "read1", stream.read)
        self._fd: int | None = None
        with suppress(AttributeError, OSError):  # A stream in memory has none.
            self._fd = stream.fileno()
        self._frames = frames
        self._handlers = handlers
        self.waiting: deque[dict[str, Any]] = deque()
        self._task_ids: deque[list[int]] = deque()
        self._turn = threading.Condition()
        self._reading = False

    def message(self) -> dict[str, Any]:
        while not self.waiting:
            self.wait()
        return self.waiting.popleft()

    def wait(self, timeout: float | None = None) -> None:
        """Waits for input, and meanwhile runs the event loop, which a timeout needs.

        It may return with no message waiting.
        """
        loop = self._handlers.loop
        if loop is None or loop.run_until_readable(self._fd, timeout):
            self._advance(self.waiting)

    def can_poll(self) -> bool:
        """Whether `wait` runs the event loop until there is input. If not, it blocks in a read."""
        return self._fd is not None

    def has_batch(self) -> bool:
        """Whether the next message is here already, and holds inputs."""
        with suppress(StormWentAwayError):  # The next read finds that again.
            while not self.waiting and self._fd is not None and is_readable(self._fd):
                self._advance(self.waiting)
        return bool(self.waiting and self.waiting[0].get("groups"))

    def task_ids(self) -> list[int]:
        while not self._task_ids:
            self._advance(self._task_ids)
        if self._handlers.loop:
            self._handlers.loop.wake()  # This thread may have read what the loop waits for.
        return self._task_ids.popleft()

    def _advance(self, queue: deque[Any]) -> None:
        """If the queue is empty, reads once, or waits for the thread that is reading."""
        with self._turn:
            if queue:
                return
            if self._reading:
                self._turn.wait()
                return
            self._reading = True
        try:
            self._read_once()
        finally:
            with self._turn:
                self._reading = False
                self._turn.notify_all()

    def _read_once(self) -> None:
        data = self._read(PIPE_BYTES)
        if not data:
            raise StormWentAwayError()
        for message in self._frames.feed(data):
            if isinstance(message, list):
                self._task_ids.append(message)
            else:
                self.waiting.append(message)
