"""Messages from the host."""

from __future__ import annotations

import threading
from collections import deque
from typing import Any

from ..exceptions import StormWentAwayError
from ..wire.framing import Reader
from .tuning import PIPE_BYTES


class Inbox:
    """Has no thread of its own: whichever thread needs a message reads, for all of them."""

    def __init__(self, stream: Any, frames: Reader) -> None:
        stream = getattr(stream, "buffer", stream)
        self._read = getattr(stream, "read1", stream.read)
        self._frames = frames
        self.waiting: deque[dict[str, Any]] = deque()
        self._task_ids: deque[list[int]] = deque()
        self._turn = threading.Condition()
        self._reading = False

    def message(self) -> dict[str, Any]:
        if not self.waiting:
            self._fill(self.waiting)
        return self.waiting.popleft()

    def task_ids(self) -> list[int]:
        self._fill(self._task_ids)
        return self._task_ids.popleft()

    def _fill(self, queue: deque[Any]) -> None:
        while True:
            with self._turn:
                while self._reading and not queue:
                    self._turn.wait()
                if queue:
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
