"""Takes the standard streams for the protocol, and ends the process when the host has gone."""

from __future__ import annotations

import atexit
import io
import os
import select
import signal
import stat
import sys
import threading
import time
from typing import IO, Callable

from ..logs import LogLines

# How long a process that should end may take to do so by itself.
_GRACE_SECS = 1.0

_real_stdout: int | None = None
_early_output: IO[bytes] | None = None


def guard_stdout() -> None:
    """Keeps what is printed before `run()` out of the protocol, if this looks like a child."""
    global _real_stdout, _early_output
    if not (_is_pipe(0) and _is_pipe(1)):
        return
    _real_stdout = os.dup(1)
    if "CONCH_FRAMING" in os.environ:
        os.dup2(2, 1)
        _leave_ctrl_c_to_host()
        return
    # Either Storm's own host or no host at all: keep the output until that is known.
    import tempfile

    _early_output = tempfile.TemporaryFile()
    os.dup2(_early_output.fileno(), 1)
    atexit.register(_give_stdout_back, os.getpid())


def release_stdout() -> None:
    """Undoes `guard_stdout` in a process that has turned out to be no child."""
    global _real_stdout, _early_output
    if _early_output is not None:
        _give_stdout_back(os.getpid())
        _real_stdout = _early_output = None


def _leave_ctrl_c_to_host() -> None:
    """A terminal signals the whole process group, and the host still has tuples to finish."""
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _is_pipe(fd: int) -> bool:
    try:
        mode = os.fstat(fd).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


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
        self.input = open(os.dup(0), "rb", buffering=0)
        self.output = open(os.dup(1) if _real_stdout is None else _real_stdout, "wb", buffering=0)
        _real_stdout = None
        self._stdout = sys.stdout
        self._stderr = os.dup(2)
        self._printed: LogLines | None = None
        self._status = 0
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

    def close(self, status: int) -> None:
        """Prepares to exit: last words go to the real stderr, and no thread holds the exit up."""
        self._status = status
        if self._printed:
            self._printed.end_line()
        os.dup2(self._stderr, 2)
        _start(self._exit_soon)

    def _await_hang_up(self) -> None:
        poll = select.poll()
        poll.register(self.input, select.POLLHUP | getattr(select, "POLLRDHUP", 0))
        poll.register(self.output, select.POLLERR)
        poll.poll()
        self._exit_soon()

    def _exit_soon(self) -> None:
        time.sleep(_GRACE_SECS)
        os._exit(self._status)

    def _leave_to_parent(self) -> None:
        _point_at_nothing(self.input.fileno())
        _point_at_nothing(self.output.fileno())
        sys.stdout = self._stdout


def _point_at_nothing(fd: int) -> None:
    with open(os.devnull, "r+b", buffering=0) as nothing:
        os.dup2(nothing.fileno(), fd)


def _drain(fd: int, lines: LogLines) -> None:
    while data := os.read(fd, 65536):
        lines.write(data)


def _start(work: Callable[[], None]) -> None:
    threading.Thread(target=work, name="conch-stdio", daemon=True).start()
