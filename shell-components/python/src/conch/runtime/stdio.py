"""Takes the standard streams for the protocol, and ends the process when the host has gone."""

from __future__ import annotations

import atexit
import io
import os
import select
import signal
import sys
import threading
import time
from typing import IO, Callable

from ..protocol.streams.handshake import STOP_TIMEOUT_SECS
from . import debugger, detection
from .logs import LogLines

# How long a process that has failed may take to end, and how long one outlasts the host's patience.
_GRACE_SECS = 1.0
# How long a spout's call has to end by itself after a hang-up, and then to clean up.
_INTERRUPT_SECS = 0.25

_real_stdout: int | None = None
_early_output: IO[bytes] | None = None


def guard_stdout() -> None:
    """In a child, keeps what is printed before `run()` out of the protocol."""
    global _real_stdout, _early_output
    if not detection.is_child():
        return
    _real_stdout = os.dup(1)
    _become_child()
    if "CONCH_FRAMING" in os.environ:
        os.dup2(2, 1)
        return
    # Storm's own host reads no standard error, so the output is kept until it can be logged.
    import tempfile

    _early_output = tempfile.TemporaryFile()
    os.dup2(_early_output.fileno(), 1)
    atexit.register(_give_stdout_back, os.getpid())


def release_stdout() -> None:
    """Undoes `guard_stdout`, for a component of another library, which writes there itself."""
    global _real_stdout
    if _real_stdout is not None:
        sys.stdout.flush()
        os.dup2(_real_stdout, 1)
        os.close(_real_stdout)
        _real_stdout = None


def _become_child() -> None:
    os.environ[detection.TAKEN] = "1"
    debugger.install()
    # A terminal signals the whole process group, and the host still has tuples to finish.
    if "CONCH_FRAMING" in os.environ:
        _on_ctrl_c(lambda *_: None)  # Subprocesses would inherit SIG_IGN.


def _on_ctrl_c(handler: Callable[..., object]) -> None:
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, handler)


def _give_stdout_back(pid: int) -> None:
    if _real_stdout is not None and pid == os.getpid():
        sys.stdout.flush()
        os.dup2(_real_stdout, 1)
        with open(1, "wb", closefd=False) as stdout:
            stdout.write(_take_early_output())


def _take_early_output() -> bytes:
    if _early_output is None:
        return b""
    with _early_output as file:
        file.seek(0)
        return file.read()


class StandardStreams:
    """Private copies of stdin and stdout, which user code and its subprocesses cannot reach."""

    def __init__(self, carries_text: bool) -> None:
        global _real_stdout
        if _real_stdout is None:
            _become_child()
        self.input = open(os.dup(0), "rb", buffering=0)
        self.output = open(os.dup(1) if _real_stdout is None else _real_stdout, "wb", buffering=0)
        _real_stdout = None
        self._stdout = sys.stdout
        self._stderr = os.dup(2)
        self._printed: LogLines | None = None
        self.stop_timeout_secs = STOP_TIMEOUT_SECS
        self.on_hang_up: Callable[[], None] | None = None
        _point_at_nothing(0)
        if _early_output is None:
            os.dup2(2, 1)
        self._stdout.flush()
        if carries_text:
            # End any line that was printed before this package was imported.
            self.output.write(b"\n")
        if hasattr(select, "poll"):
            _start(self._await_hang_up)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._leave_to_parent)

    def log_output(self, log: Callable[[str], None], host_drains_stderr: bool) -> None:
        """From now on, what is printed is logged."""
        if host_drains_stderr:
            os.dup2(2, 1)
        else:
            source, sink = os.pipe()
            os.dup2(sink, 1)
            os.dup2(sink, 2)
            os.close(sink)
            _start(lambda: _drain(source, LogLines(log)))
        self._printed = LogLines(log)
        if early := _take_early_output():
            self._printed.write(early + b"\n")
        sys.stdout = io.TextIOWrapper(
            self._printed,
            encoding="utf-8",
            errors="backslashreplace",
            write_through=True,
        )

    def close(self, orderly: bool) -> None:
        """Prepares to exit. After a failure, no thread holds the exit up."""
        if self._printed:
            self._printed.end_line()
        os.dup2(self._stderr, 2)
        if orderly:
            _start(_end_repeating_timers)
        _start(lambda: self._exit_soon(orderly))

    def _await_hang_up(self) -> None:
        poll = select.poll()
        poll.register(self.input, select.POLLHUP | getattr(select, "POLLRDHUP", 0))
        poll.register(self.output, select.POLLERR)
        poll.poll()
        _start(self._keep_telling_of_hang_up)
        self._exit_soon(orderly=True)

    def _keep_telling_of_hang_up(self) -> None:
        while True:
            time.sleep(_INTERRUPT_SECS)
            if self.on_hang_up:
                self.on_hang_up()

    def _exit_soon(self, orderly: bool) -> None:
        """For a host that does not kill. It comes a little later than one that does."""
        time.sleep(_GRACE_SECS)
        time.sleep(self.stop_timeout_secs if orderly else 0)
        os._exit(1)

    def _leave_to_parent(self) -> None:
        _point_at_nothing(self.input.fileno())
        _point_at_nothing(self.output.fileno())
        sys.stdout = self._stdout
        if "CONCH_FRAMING" in os.environ:
            _on_ctrl_c(signal.default_int_handler)


def _end_repeating_timers() -> None:
    """Python waits for timers, so one that starts the next would keep the process for ever."""
    pending = set(threading.enumerate())
    time.sleep(_GRACE_SECS)
    while True:
        for thread in set(threading.enumerate()) - pending:
            if isinstance(thread, threading.Timer):
                thread.cancel()
        time.sleep(0.005)


def _point_at_nothing(fd: int) -> None:
    with open(os.devnull, "r+b", buffering=0) as nothing:
        os.dup2(nothing.fileno(), fd)


def _drain(fd: int, lines: LogLines) -> None:
    while data := os.read(fd, 65536):
        lines.write(data)


def _start(work: Callable[[], None]) -> None:
    threading.Thread(target=work, name="conch-stdio", daemon=True).start()
