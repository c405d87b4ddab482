"""Ends a spout's wait for its source, once the host's messages have ended."""

from __future__ import annotations

import signal
import sys
import threading
from types import CodeType, FrameType
from typing import Callable

# The library's modules that lie between a spout's runner and the user's code.
_CALLERS = {f"conch.runtime.{name}" for name in ("spout_runner", "handlers", "loop", "pending")}


class Interrupted(KeyboardInterrupt):
    """Libraries that block, and asyncio, let its base class through and clean up after it."""


def interrupter(within: CodeType) -> Callable[[], None] | None:
    """Returns what raises Interrupted on this thread, if it is in user code under `within`."""
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "SIGURG"):
        return None
    thread = threading.get_ident()

    def is_waiting(frame: FrameType | None) -> bool:
        while frame and frame.f_code is not within:
            module = frame.f_globals.get("__name__", "")
            if module.startswith("conch.") and module not in _CALLERS:
                return False  # It may be half way through a write.
            frame = frame.f_back
        return frame is not None

    def on_signal(_: int, frame: FrameType | None) -> None:
        if is_waiting(frame):
            raise Interrupted

    def interrupt() -> None:
        if is_waiting(sys._current_frames().get(thread)):
            signal.pthread_kill(thread, signal.SIGURG)

    # Only a real signal ends a system call. This one is otherwise ignored, and all but unused.
    signal.signal(signal.SIGURG, on_signal)
    return interrupt
